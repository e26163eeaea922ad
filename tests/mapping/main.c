/* mapping BACKEND [PATTERN]: mapped data, scopes and graphs, alike on every backend. The pattern,
 * with * for any text, chooses among the tests. */
#include "suite.h"

int main(int argc, char **argv) {
  if (argc < 2 || argc > 3) {
    print_error("usage: mapping BACKEND [PATTERN]\n");
    return EXIT_FAILURE;
  }
  const int absence = choose_backend(argv[1]);
  if (absence) return absence;
  cmocka_set_test_filter(argv[2]);

  OK(c_acc_init()); /* keeps a GPU's context, which is slow to start, between the tests */
  int failures = test_table();
  failures += test_model();
  failures += test_attach();
  failures += test_sections();
  failures += test_scopes();
  failures += test_graphs();
  failures += test_recorded_stacks();
  failures += test_concurrency();
  OK(c_acc_finalize());
  failures += test_leftovers();
  failures += test_mistakes();
  failures += test_examples();
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
