#include "groups.h"

#include "support.h"

#include <dlfcn.h>
#include <stdio.h>

/* A context takes a GPU up to a second to start, so one is kept alive between the tests. */
static void keep_vendor_context(void) {
  OK(c_acc_init());
  if (selected_device().language == C_ACC_LANGUAGE_CUDA) {
    int (*retain)(void **context, int device) = NULL;
    *(void **)&retain = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuDevicePrimaryCtxRetain");
    void *context = NULL;
    assert_true(retain && retain(&context, 0) == 0);
  }
  OK(c_acc_finalize());
}

static int run_group(char *choice, const struct group *groups, size_t count) {
  const char *name = strsep(&choice, ":");
  cmocka_set_test_filter(choice);
  for (size_t i = 0; i < count; ++i)
    if (strcmp(name, groups[i].name) == 0) return groups[i].run();
  fprintf(stderr, "there is no group %s\n", name);
  return 1;
}

int run_suite(int argc, char **argv, const struct group *groups, size_t count) {
  if (argc < 2) {
    fprintf(stderr, "usage: %s BACKEND [GROUP[:PATTERN]... | -GROUP]\n", argv[0]);
    return EXIT_FAILURE;
  }
  const int absence = choose_backend(argv[1]);
  if (absence) return absence;
  keep_vendor_context();

  int failures = 0;
  const char *left_out = argc == 2 ? "" : argc == 3 && *argv[2] == '-' ? argv[2] + 1 : NULL;
  for (size_t i = 0; left_out && i < count; ++i)
    if (strcmp(groups[i].name, left_out) != 0) failures += groups[i].run();
  for (int i = 2; !left_out && i < argc; ++i) failures += run_group(argv[i], groups, count);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
