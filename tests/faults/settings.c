/* The environment variables of the core. */
#include "../sample.h"
#include "scene.h"

#include <limits.h>
#include <stdio.h>

static void expect_refusal(const char *name, const char *value, c_acc_status status,
                           const char *cause) {
  const char *before = getenv(name);
  setenv(name, value, 1);
  REFUSED(c_smm_init(), status, cause);
  REFUSED(c_acc_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
  setenv(name, before ? before : "", 1);
}

static int default_device(void) {
  int device = -1;
  OK(c_acc_init());
  OK(c_acc_device_selected(&device));
  OK(c_acc_finalize());
  return device;
}

TEST(a_bad_value_is_named_with_the_good_ones) {
  static const char *const cases[][3] = {
      {"C_ACC_VERBOSE", "3", "C_ACC_VERBOSE is \"3\"; use 0, 1 or 2"},
      {"C_ACC_VERBOSE", "yes", "C_ACC_VERBOSE is \"yes\"; use 0, 1 or 2"},
      {"C_ACC_DEVICE", "-1", "C_ACC_DEVICE is \"-1\"; use a device's index, from 0"},
      {"C_ACC_DEVICE", "0,1", "C_ACC_DEVICE is \"0,1\""},
      {"C_ACC_DEVICE", "4294967296", "C_ACC_DEVICE is \"4294967296\""},
      {"C_ACC_PLUGIN_PATH", "/opt:plugins", "holds \"plugins\"; use absolute folders"},
      {"C_ACC_PLUGIN_PATH", ".", "holds \".\"; use absolute folders"},
      {"C_ACC_CACHE_DIR", "~/cache", "is \"~/cache\"; use an absolute path, or none"},
      {"C_SMM_DETERMINISTIC", "true", "C_SMM_DETERMINISTIC is \"true\"; use 0 or 1"},
      {"C_SMM_VERIFY", "2", "C_SMM_VERIFY is \"2\"; use 0 or 1"}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i)
    expect_refusal(cases[i][0], cases[i][1], C_ACC_ERROR_ARGUMENT, cases[i][2]);
  expect_refusal("C_ACC_BACKEND", "metal", C_ACC_ERROR_UNAVAILABLE,
                 "C_ACC_BACKEND is \"metal\"; use one of auto, cuda, hip, opencl, host");
  assert_int_equal(default_device(), 0);
}

TEST(a_value_that_is_too_long_is_not_cut) {
  static const char *const names[] = {"C_ACC_BACKEND", "C_ACC_PLUGIN_PATH", "C_ACC_CACHE_DIR"};
  char value[PATH_MAX + 1] = "";
  memset(value, '/', PATH_MAX);
  for (size_t i = 0; i < COUNT_OF(names); ++i)
    expect_refusal(names[i], value, C_ACC_ERROR_ARGUMENT, "is longer than");
}

TEST(a_backend_is_named_in_any_letter_case) {
  setenv("C_ACC_BACKEND", "Host", 1);
  OK(c_acc_init());
  assert_string_equal(selected_device().backend, "host");
}

TEST(ranks_spread_over_the_devices_or_share_one) {
  static const char *const launchers[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                          "MV2_COMM_WORLD_LOCAL_RANK",
                                          "MPI_LOCALRANKID",
                                          "MPT_LRANK",
                                          "PALS_LOCAL_RANKID",
                                          "JSM_NAMESPACE_LOCAL_RANK",
                                          "FLUX_TASK_LOCAL_ID",
                                          "PMI_LOCAL_RANK",
                                          "SLURM_LOCALID"};
  for (size_t i = 0; i < COUNT_OF(launchers); ++i) unsetenv(launchers[i]);
  for (size_t i = 0; i < COUNT_OF(launchers); ++i) {
    for (int rank = 0; rank < 8; ++rank) {
      setenv(launchers[i], (char[]){(char)('0' + rank), '\0'}, 1);
      setenv("C_ACC_TEST_DEVICES", "1", 1);
      assert_int_equal(default_device(), 0);
      setenv("C_ACC_TEST_DEVICES", "4", 1);
      assert_int_equal(default_device(), rank % 4);
    }
    unsetenv(launchers[i]);
  }
}

TEST(the_device_variable_comes_first_and_then_the_innermost_launcher) {
  setenv("SLURM_LOCALID", "1", 1);
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "unknown", 1);
  assert_int_equal(default_device(), 1);
  setenv("FLUX_TASK_LOCAL_ID", "0", 1);
  assert_int_equal(default_device(), 0);
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "2", 1);
  assert_int_equal(default_device(), 2);
  setenv("C_ACC_DEVICE", "3", 1);
  assert_int_equal(default_device(), 3);
  expect_refusal("C_ACC_DEVICE", "9", C_ACC_ERROR_UNAVAILABLE,
                 "C_ACC_DEVICE is 9, but backend test has devices 0 to 3");
}

static void multiply_once(void) {
  OK(c_smm_init());
  check_recipe((struct recipe){.m = 5, .n = 5, .k = 5, .plan = "plain"});
  OK(c_smm_finalize());
}

TEST(the_cache_is_under_xdg_or_else_home_and_never_relative) {
  pose_as("gfx908");
  setenv("C_ACC_CACHE_DIR", "NONE", 1);
  setenv("XDG_CACHE_HOME", scene_folder(), 1);
  multiply_once();
  unsetenv("C_ACC_CACHE_DIR");
  setenv("XDG_CACHE_HOME", "xdg", 1);
  setenv("HOME", "home", 1);
  multiply_once();
  assert_int_equal(count_files("*"), 0);

  setenv("HOME", scene_folder(), 1);
  multiply_once();
  assert_int_equal(count_files(".cache/c_acc/*.kernel"), 1);
  setenv("XDG_CACHE_HOME", scene_folder(), 1);
  multiply_once();
  assert_int_equal(count_files("c_acc/*.kernel"), 1);
}

int main(void) {
  const struct CMUnitTest settings[] = {
      IN_SCENE(a_bad_value_is_named_with_the_good_ones),
      IN_SCENE(a_value_that_is_too_long_is_not_cut),
      IN_SCENE(a_backend_is_named_in_any_letter_case),
      IN_SCENE(ranks_spread_over_the_devices_or_share_one),
      IN_SCENE(the_device_variable_comes_first_and_then_the_innermost_launcher),
      IN_SCENE(the_cache_is_under_xdg_or_else_home_and_never_relative),
  };
  return cmocka_run_group_tests(settings, NULL, NULL);
}
