/* dense_suite BACKEND [GROUP[:PATTERN]... | -GROUP]: dense products and vectors. */
#include "suite.h"
#include "tests/groups.h"

int main(int argc, char **argv) {
  static const struct group groups[] = {{"products", test_products}, {"vectors", test_vectors}};
  return run_suite(argc, argv, groups, COUNT_OF(groups));
}
