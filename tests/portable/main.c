/* portable host [GROUP[:PATTERN]...]: kernels on the host backend. The conformance suite checks
 * what holds on every backend. */
#include "../groups.h"
#include "suite.h"

int main(int argc, char **argv) {
  static const struct group groups[] = {{"compiler", test_compiler},
                                        {"constructs", test_constructs},
                                        {"random", test_random_kernels}};
  return run_suite(argc, argv, groups, COUNT_OF(groups));
}
