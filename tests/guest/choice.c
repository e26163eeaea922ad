/* What `auto` takes, and what it says of the rest. Tests run in children: a plugin loads once. */
#include "bindings/dbcsr/dbcsr.h"
#include "mocks.h"
#include "state.h"
#include "tests/faults/scene.h"

#include <dlfcn.h>
#include <unistd.h>

struct mocks mocks;

#define NEEDS_PLUGIN(name)                                                                         \
  if (!strstr(BUILT_BACKENDS, name)) SKIP("the " name " plugin was not built")

/* A libcuda.so.1 that is loaded already stands in for the machine's own. */
static void use_libcuda(const char *path) {
  if (*path) assert_non_null(dlopen(path, RTLD_NOW));
}

static void start_auto(void) {
  use_libcuda(STUB_LIBCUDA);
  setenv("C_ACC_BACKEND", "auto", 1);
  if (!mocks.has_real_opencl) setenv("OCL_ICD_VENDORS", scene_folder(), 1);
  OK(c_acc_init());
}

static void expect_choice(const char *backend, int device) {
  int selected = -1;
  start_auto();
  OK(c_acc_device_selected(&selected));
  assert_string_equal(selected_device().backend, backend);
  assert_int_equal(selected, device);
}

static void expect_reason(const char *backend, const char *reason) {
  c_acc_backend_info info = {.size = sizeof info, .name = ""};
  for (int i = 0; strcmp(info.name, backend) != 0; ++i) OK(c_acc_backend_query(i, &info));
  assert_int_equal(info.state, C_ACC_BACKEND_PASSED_OVER);
  if (!strstr(info.reason, reason)) fail_msg("wanted \"%s\" in \"%s\"", reason, info.reason);
}

static void with_a_v100(void) {
  mocks = (struct mocks){.cuda_capabilities = {70}, .opencl = {MOCK_GPU}};
  expect_choice(strstr(BUILT_BACKENDS, "opencl") ? "opencl" : "host", 0);
  expect_reason("cuda", "NVRTC");
  expect_reason("cuda", "sm_70");
  OK(c_acc_finalize());
  setenv("C_ACC_BACKEND", "cuda", 1);
  REFUSED(c_acc_init(), C_ACC_ERROR_UNAVAILABLE, "sm_70");
}

static void with_old_and_new_gpus(void) {
  mocks = (struct mocks){.cuda_capabilities = {70, 90, 61, 120}};
  for (int rank = 0; rank < 3; ++rank) {
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", (char[]){(char)('0' + rank), '\0'}, 1);
    expect_choice("cuda", rank % 2 ? 3 : 1);
    OK(c_acc_finalize());
  }
}

TEST(a_gpu_that_nvrtc_has_dropped_is_passed_over) {
  NEEDS_PLUGIN("cuda");
  in_child(with_a_v100);
  in_child(with_old_and_new_gpus);
}

static void with_an_old_driver(void) {
  mocks = (struct mocks){.cuda_driver = 11080, .cuda_capabilities = {90}};
  expect_choice("host", 0);
  expect_reason("cuda", "the driver is for CUDA 11.8, and too old for the kernels of NVRTC 1");
}

static void with_a_driver_that_lacks_a_function(void) {
  use_libcuda(OLD_LIBCUDA);
  expect_choice("host", 0);
  expect_reason("cuda", "is older than the one that it was built for");
}

TEST(a_driver_that_is_too_old_is_named) {
  NEEDS_PLUGIN("cuda");
  in_child(with_an_old_driver);
  in_child(with_a_driver_that_lacks_a_function);
}

static void with_a_known_and_an_unknown_amd_gpu(void) {
  mocks.hip_architecture = "gfx90a:sramecc+:xnack-";
  expect_choice("hip", 0);
  OK(c_acc_finalize());
  mocks.hip_architecture = "gfx9999";
  expect_choice("host", 0);
  expect_reason("hip", "gfx9999");
}

TEST(a_gpu_that_hiprtc_does_not_know_is_passed_over) {
  NEEDS_PLUGIN("hip");
  in_child(with_a_known_and_an_unknown_amd_gpu);
}

static void with_an_integrated_gpu(void) {
  mocks = (struct mocks){.opencl = {MOCK_CPU, MOCK_GPU_WITHOUT_FP64}};
  expect_choice("host", 0);
  expect_reason("opencl", "integrated lacks FP64");
  OK(c_acc_finalize());
  setenv("C_ACC_BACKEND", "opencl", 1);
  OK(c_acc_init());
  assert_string_equal(selected_device().name, "integrated");
  OK(c_acc_finalize());

  mocks.opencl[2] = MOCK_GPU;
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "1", 1);
  expect_choice("opencl", 0);
  assert_string_equal(selected_device().name, "discrete");
}

static void with_a_cpu_beside_two_gpus(void) {
  mocks = (struct mocks){.opencl = {MOCK_GPU, MOCK_CPU, MOCK_GPU}};
  int count = 0;
  setenv("C_ACC_BACKEND", "opencl", 1);
  assert_int_equal(c_dbcsr_acc_get_ndevices(&count), 0);
  assert_int_equal(count, 2);
}

TEST(dbcsr_is_shown_only_the_gpus) {
  NEEDS_PLUGIN("opencl");
  in_child(with_a_cpu_beside_two_gpus);
}

TEST(a_gpu_without_fp64_is_only_taken_by_name) {
  NEEDS_PLUGIN("opencl");
  in_child(with_an_integrated_gpu);
}

/* Returns whether the host was chosen. */
static bool expect_settings_kept_by_auto(void) {
  mocks.has_real_opencl = true;
  setenv("C_ACC_BACKEND", "auto", 1);
  char *settings = state_of(describe_settings);
  start_auto();
  const bool is_host = strcmp(selected_device().backend, "host") == 0;
  if (is_host) expect_state(describe_settings, settings);
  OK(c_acc_finalize());
  free(settings);
  return is_host;
}

/* The variable makes the plugin ask the loader even where there is no GPU. */
static void with_the_machines_opencl_drivers(void) {
  setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors", 1);
  if (!expect_settings_kept_by_auto()) _exit(EXIT_SKIPPED);
}

static void without_a_gpu(void) {
  unsetenv("OCL_ICD_VENDORS");
  char *resources = state_of(describe_resources);
  if (count_files("/dev/dri") || count_files("/dev/nvidia*") || !expect_settings_kept_by_auto())
    _exit(EXIT_SKIPPED);
  expect_state(describe_resources, resources);
}

static void in_child_unless_there_is_a_gpu(void (*work)(void)) {
  in_child_or_skip(work, "this machine has a GPU");
}

TEST(drivers_that_are_passed_over_change_no_setting) {
  in_child_unless_there_is_a_gpu(with_the_machines_opencl_drivers);
}

TEST(without_a_gpu_no_driver_is_started) { in_child_unless_there_is_a_gpu(without_a_gpu); }

int main(void) {
  const struct CMUnitTest choice[] = {IN_SCENE(a_gpu_that_nvrtc_has_dropped_is_passed_over),
                                      IN_SCENE(a_driver_that_is_too_old_is_named),
                                      IN_SCENE(a_gpu_that_hiprtc_does_not_know_is_passed_over),
                                      IN_SCENE(dbcsr_is_shown_only_the_gpus),
                                      IN_SCENE(a_gpu_without_fp64_is_only_taken_by_name),
                                      IN_SCENE(drivers_that_are_passed_over_change_no_setting),
                                      IN_SCENE(without_a_gpu_no_driver_is_started)};
  return cmocka_run_group_tests(choice, NULL, NULL);
}
