/* conformance BACKEND [GROUP[:PATTERN]...]: what every backend must do alike. A pattern, with * for
 * any text, chooses among the group's tests. -GROUP runs all groups but that one. */
#include "suite.h"

#include <stdio.h>

static const struct {
  const char *name;
  int (*run)(void);
} groups[] = {
    {"lifecycle", test_lifecycle}, {"devices", test_devices},
    {"streams", test_streams},     {"memory", test_memory},
    {"pool", test_pool},           {"kernels", test_kernels},
    {"native", test_native},       {"stacks", test_stacks},
    {"families", test_families},   {"stack_input", test_stack_input},
    {"modes", test_modes},         {"blocks", test_blocks},
    {"dbcsr", test_dbcsr},         {"threads", test_threads},
    {"large", test_large},         {"primitives", test_primitives},
};

static int run_group(char *choice) {
  const char *name = strsep(&choice, ":");
  cmocka_set_test_filter(choice);
  for (size_t i = 0; i < COUNT_OF(groups); ++i)
    if (strcmp(name, groups[i].name) == 0) return groups[i].run();
  fprintf(stderr, "there is no group %s\n", name);
  return 1;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    fputs("usage: conformance BACKEND [GROUP[:PATTERN]... | -GROUP]\n", stderr);
    return EXIT_FAILURE;
  }
  const int absence = choose_backend(argv[1]);
  if (absence) return absence;
  /* A context takes a GPU up to a second to start, so one is kept alive between the tests. */
  OK(c_acc_init());
  keep_vendor_context();
  OK(c_acc_finalize());

  int failures = 0;
  const char *left_out = argc == 2 ? "" : argc == 3 && *argv[2] == '-' ? argv[2] + 1 : NULL;
  for (size_t i = 0; left_out && i < COUNT_OF(groups); ++i)
    if (strcmp(groups[i].name, left_out) != 0) failures += groups[i].run();
  for (int i = 2; !left_out && i < argc; ++i) failures += run_group(argv[i]);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
