/* The reference is the kernel as it is written, with a call or a fiber for each thread. */
#include "suite.h"

c_acc_status create_kernel(const char *text, const char *entry, const char *options,
                           c_acc_kernel *kernel) {
  const c_acc_kernel_source source = {sizeof source, text, entry, options, .shared_bytes = 1024};
  return c_acc_kernel_create(C_ACC_SELECTED, &source, kernel);
}

static void run(c_acc_kernel kernel, const c_acc_grid *grid, int n, int out[ELEMENTS]) {
  static int in[ELEMENTS];
  uint64_t seed = 1;
  for (int i = 0; i < ELEMENTS; ++i) in[i] = random_below(&seed, 100), out[i] = -1;
  int *const arrays[] = {upload(in, sizeof in), upload(out, sizeof in)};
  const c_acc_argument arguments[] = {{arrays[0], 0}, {arrays[1], 0}, {&n, sizeof n}};
  OK(c_acc_kernel_launch(kernel, grid, arguments, COUNT_OF(arguments), NULL));
  OK(c_acc_copy_to_host(out, arrays[1], sizeof in, NULL));
  for (size_t i = 0; i < COUNT_OF(arrays); ++i) OK(c_acc_memory_free(arrays[i], NULL));
}

void compare_with_written(const char *text, const char *entry, const char *options) {
  static const struct {
    c_acc_grid grid;
    int n;
  } cases[] = {{{{3}, {37}}, 100}, {{{2, 2}, {8, 3, 2}}, 13}, {{{5}, {1}}, 3}, {{{2}, {64}}, 1000}};
  static int found[ELEMENTS], wanted[ELEMENTS];
  c_acc_kernel tested = NULL, written = NULL;
  OK(create_kernel(text, entry, options, &tested));
  OK(create_kernel(text, entry, AS_WRITTEN, &written));
  bool has_written = false;
  for (size_t c = 0; c < COUNT_OF(cases); ++c) {
    run(tested, &cases[c].grid, cases[c].n, found);
    run(written, &cases[c].grid, cases[c].n, wanted);
    for (int i = 0; i < ELEMENTS; ++i) {
      has_written |= wanted[i] != -1;
      if (found[i] != wanted[i])
        fail_msg("%s, grid %zu: out[%d] is %d, not %d", entry, c, i, found[i], wanted[i]);
    }
  }
  assert_true(has_written);
  OK(c_acc_kernel_destroy(tested));
  OK(c_acc_kernel_destroy(written));
}
