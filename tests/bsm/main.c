/* bsm_suite BACKEND [GROUP[:PATTERN]... | -GROUP]: what libc_bsm must do on every backend.
 *
 * TEST_SCALE    0, 1 or 2: the size of the cases. The default is 1 on the host, 2 on a GPU, and 0
 *               on the devices that only pose as one.
 * TEST_SEEDS    SEED or FIRST-LAST: the cases of the group `property`, instead of its usual ones.
 * TEST_DATA     the folder tests/bsm/data, if the tree has been moved since the build.
 * TEST_VERBOSE  if set, `property` and `algebra` print each case before it runs. */
#include "suite.h"
#include "tests/groups.h"

int main(int argc, char **argv) {
  static const struct group groups[] = {
      {"lifecycle", test_lifecycle},   {"refusals", test_refusals},
      {"transfers", test_transfers},   {"views", test_views},
      {"edges", test_edges},           {"paths", test_paths},
      {"symmetry", test_symmetry},     {"property", test_property},
      {"liquids", test_liquids},       {"concurrency", test_concurrency},
      {"algebra", test_algebra},       {"functions", test_functions},
      {"text_files", test_text_files}, {"binary_files", test_binary_files},
      {"writing", test_writing},       {"pooling", test_pooling},
      {"large", test_large},
  };
  return run_suite(argc, argv, groups, COUNT_OF(groups));
}
