/* bsm_suite BACKEND [GROUP[:PATTERN]... | -GROUP]: what libc_bsm must do on every backend.
 *
 * TEST_SCALE    0, 1 or 2: the size of the cases. The default is 1 on the host, 2 on a GPU, and 0
 *               on the devices that only pose as one.
 * TEST_SEEDS    SEED or FIRST-LAST: the cases of the group `property`, instead of its usual ones.
 * TEST_DATA     the folder tests/bsm/data, if the tree has been moved since the build.
 * TEST_VERBOSE  if set, that group prints each case before it runs. */
#include "fallbacks.h"
#include "suite.h"
#include "tests/groups.h"

int start_bsm(void **state) {
  (void)state;
  OK(c_bsm_init());
  return 0;
}

int stop_bsm(void **state) {
  OK(c_smm_init());
  OK(c_bsm_finalize());
  stop_libraries(state);
  assert_int_equal(take_fallbacks(), 0);
  return 0;
}

enum scale chosen_scale(void) {
  const char *scale = getenv("TEST_SCALE");
  if (scale && *scale) return (enum scale)MIN(strtoul(scale, NULL, 10), SCALE_LARGE);
  const c_acc_device_info device = selected_device();
  if (device.language == C_ACC_LANGUAGE_HOST) return SCALE_MEDIUM;
  const bool is_emulated = strcmp(chosen_backend(), "test") == 0;
  return is_emulated || device.kind != C_ACC_DEVICE_GPU ? SCALE_SMALL : SCALE_LARGE;
}

int tested_types(void) { return chosen_scale() == SCALE_SMALL ? 2 : TYPE_COUNT; }

int main(int argc, char **argv) {
  static const struct group groups[] = {
      {"lifecycle", test_lifecycle},   {"refusals", test_refusals},
      {"transfers", test_transfers},   {"views", test_views},
      {"edges", test_edges},           {"paths", test_paths},
      {"symmetry", test_symmetry},     {"property", test_property},
      {"liquids", test_liquids},       {"concurrency", test_concurrency},
      {"algebra", test_algebra},       {"functions", test_functions},
      {"text_files", test_text_files}, {"binary_files", test_binary_files},
      {"writing", test_writing},       {"large", test_large},
  };
  return run_suite(argc, argv, groups, COUNT_OF(groups));
}
