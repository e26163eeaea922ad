/* Devices that are not at hand, emulated by the test plugin or by hiding what OpenCL offers. */
#include "../sample.h"
#include "scene.h"

#include <dlfcn.h>

static const char *plan_for(c_smm_format format) {
  static char plan[C_SMM_MAX_PLAN_BYTES];
  const c_smm_stack stack = {sizeof stack, .m = 23, .n = 23, .k = 23, .format = format};
  OK(c_smm_prepare(&stack, C_ACC_SELECTED, plan));
  check_recipe((struct recipe){23, 23, 23, 9, .format = format});
  return plan;
}

static void expect_tile(const char *architecture, const char *tile) {
  pose_as(architecture);
  OK(c_smm_init());
  assert_non_null(strstr(plan_for(C_SMM_UNIFORM_32), tile));
  assert_non_null(strstr(plan_for(C_SMM_MIXED_32), tile));
  OK(c_smm_finalize());
}

TEST(amds_matrix_cores_are_used_where_they_exist) {
  expect_tile("gfx90a:sramecc+:xnack-", "tile=mfma");
  expect_tile("gfx942", "tile=mfma");
}

TEST(matrix_cores_with_another_layout_step_aside) {
  setenv("C_ACC_TEST_WRONG_MFMA", "1", 1);
  expect_tile("gfx90a", "tile=fma");
  OK(c_smm_init());
  const c_smm_stack stack = {sizeof stack, .m = 13, .n = 9, .k = 7, .plan = "direct tile=mfma"};
  REFUSED(c_smm_prepare(&stack, C_ACC_SELECTED, NULL), C_ACC_ERROR_UNSUPPORTED,
          "differs from the plain kernel's");
}

TEST(an_architecture_that_nothing_knows_runs) { expect_tile("gfx2000", "tile=fma"); }

static void expect_only_single_precision(const char *lack) {
  OK(c_smm_init());
  for (int is_mixed = 0; is_mixed < 2; ++is_mixed) {
    const c_smm_format format = is_mixed ? C_SMM_MIXED_32 : C_SMM_UNIFORM_32;
    struct sample sample;
    sample_create(&sample, (struct recipe){5, 5, 5, .format = format});
    REFUSED(c_smm_multiply(&sample.stack, NULL), C_ACC_ERROR_UNSUPPORTED, lack);
    sample_expect(&sample, 0, NULL);
    sample_destroy(&sample);
    check_recipe((struct recipe){5, 5, 5, .type = C_SMM_FLOAT, .format = format});
  }
}

TEST(without_fp64_only_double_is_refused) {
  pose_as("gfx1030");
  setenv("C_ACC_TEST_FEATURES", "0", 1);
  expect_only_single_precision("FP64");
}

TEST(without_64_bit_atomics_only_double_is_refused) {
  pose_as("gfx1030");
  setenv("C_ACC_TEST_FEATURES", "1", 1);
  expect_only_single_precision("64-bit atomics");
}

static const char *hidden_extension;

/* The OpenCL plugin calls this in place of the loader's. */
C_ACC_API int32_t clGetDeviceInfo(void *device, uint32_t name, size_t capacity, void *value,
                                  size_t *bytes) {
  enum { CL_DEVICE_EXTENSIONS = 0x1030 };
  __typeof__(clGetDeviceInfo) *loaders = NULL;
  *(void **)&loaders = dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD), __func__);
  const int32_t result = loaders(device, name, capacity, value, bytes);
  const bool hides = hidden_extension && !result && value && name == CL_DEVICE_EXTENSIONS;
  char *found = hides ? strstr(value, hidden_extension) : NULL;
  if (found) memset(found, ' ', strlen(hidden_extension));
  return result;
}

TEST(opencl_goes_by_the_devices_extensions) {
  CHOOSE_BACKEND("opencl");
  hidden_extension = "cl_khr_fp64";
  expect_only_single_precision("FP64");
  OK(c_smm_finalize());
  hidden_extension = "cl_khr_int64_base_atomics";
  expect_only_single_precision("64-bit atomics");
}

TEST(a_lost_device_stays_lost_and_the_others_work) {
  const c_acc_status lost = C_ACC_ERROR_DEVICE_LOST;
  struct sample sample;
  OK(c_smm_init());
  sample_create(&sample, (struct recipe){.m = 5, .n = 5, .k = 5});
  struct controls *controls = plugin_controls();
  c_acc_stream stream = new_stream(), other = NULL;
  c_acc_event event = new_event(0);
  controls->failure = lost;
  controls->fail_at = controls->calls + 1;
  REFUSED(c_acc_stream_synchronize(stream), lost, "injected failure");
  REFUSED(c_smm_multiply(&sample.stack, stream), lost, "device 0 was lost");
  REFUSED(c_acc_fill(sample.stack.c, 0, 8, NULL), lost, "device 0 was lost");
  REFUSED(c_acc_event_synchronize(event), lost, "device 0 was lost");
  REFUSED(c_acc_stream_create(0, 0, &other), lost, "device 0 was lost");
  REFUSED(c_acc_device_synchronize(0), lost, "device 0 was lost");
  assert_non_null(strstr(c_acc_error_message(), "injected failure"));
  sample_destroy(&sample);

  OK(c_acc_device_select(1));
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5});
  OK(c_smm_finalize());
  assert_int_equal(controls->live_objects, 0);
}

int main(void) {
  const struct CMUnitTest devices[] = {
      IN_SCENE(amds_matrix_cores_are_used_where_they_exist),
      IN_SCENE(matrix_cores_with_another_layout_step_aside),
      IN_SCENE(an_architecture_that_nothing_knows_runs),
      IN_SCENE(without_fp64_only_double_is_refused),
      IN_SCENE(without_64_bit_atomics_only_double_is_refused),
      IN_SCENE(opencl_goes_by_the_devices_extensions),
      IN_SCENE(a_lost_device_stays_lost_and_the_others_work),
  };
  return cmocka_run_group_tests(devices, NULL, NULL);
}
