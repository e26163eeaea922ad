/* The translation of kernels into loops, on kernels that were written to mislead it. */
#include "suite.h"

extern const char embedded_constructs_cl[];

TEST(loops_give_the_results_of_the_threads) {
  static const char *const entries[] = {
      "bounds_that_wrap_or_are_not_integers", "strided_loops",
      "counters_that_wrap_or_round",          "counters_that_wrap_and_go_on",
      "shared_memory_without_a_barrier",      "addresses_as_numbers",
      "variables_that_outlive_a_barrier",     "calls_with_barriers_in_expressions",
      "threads_that_return_before_a_barrier", "mathematics"};
  for (size_t i = 0; i < COUNT_OF(entries); ++i)
    compare_with_written(embedded_constructs_cl, entries[i], AS_LOOPS " -O1");
}

TEST(what_cannot_become_loops_is_named_on_request_and_runs_all_the_same) {
  static const char text[] =
      "C_ACC_KERNEL void jumps(int *out) {\n"
      "  C_ACC_SHARED int passed[3];\n"
      "  int i = c_acc_thread_index(0), value = i, rounds = 0;\n"
      "again: passed[i] = value; c_acc_barrier(); value = passed[(i + 1) % 3]; c_acc_barrier();\n"
      "  if (++rounds < 2) goto again;\n"
      "  out[c_acc_global_index(0)] = value + 10 * c_acc_group_index(0);\n"
      "}\n";
  c_acc_kernel kernel = NULL;
  REFUSED(create_kernel(text, "jumps", AS_LOOPS, &kernel), C_ACC_ERROR_COMPILE,
          "jumps cannot become loops: it has a goto");
  OK(create_kernel(text, "jumps", NULL, &kernel));
  int out[6] = {0};
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{2}, {3}}, &(c_acc_argument){out, 0}, 1, NULL));
  assert_memory_equal(out, ((int[]){2, 0, 1, 12, 10, 11}), sizeof out);
}

TEST(atomic_additions_at_the_end_of_a_kernel_all_arrive) {
  static const char text[] = "C_ACC_KERNEL void count(double *bins, float *all, int n) {\n"
                             "  const int i = c_acc_global_index(0);\n"
                             "  if (i >= n) return;\n"
                             "  if (i % 2) c_acc_atomic_add_double(&bins[i / 100 % 3], 1);\n"
                             "  else c_acc_atomic_add_float(all, 1);\n"
                             "}\n";
  const int n = 60000;
  double bins[3] = {0};
  float all = 0;
  c_acc_kernel kernel = NULL;
  OK(create_kernel(text, "count", AS_LOOPS, &kernel));
  const c_acc_argument arguments[] = {{bins, 0}, {&all, 0}, {&n, sizeof n}};
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{500}, {128}}, arguments, 3, NULL));
  assert_true(bins[0] == 10000 && bins[1] == 10000 && bins[2] == 10000 && all == 30000);
}

TEST(a_global_index_may_exceed_an_int) {
  static const char text[] = "C_ACC_KERNEL void last(c_acc_int64 *out, c_acc_int64 first) {\n"
                             "  const c_acc_int64 i = c_acc_global_index(0);\n"
                             "  if (i >= first) out[i - first] = i;\n"
                             "}\n";
  const int64_t first = (INT64_C(5) << 30) - 2;
  int64_t out[2] = {0};
  c_acc_kernel kernel = NULL;
  OK(create_kernel(text, "last", AS_LOOPS, &kernel));
  const c_acc_argument arguments[] = {{out, 0}, {&first, sizeof first}};
  OK(c_acc_kernel_launch(kernel, &(c_acc_grid){{5 << 20}, {1024}}, arguments, 2, NULL));
  assert_true(out[0] == first && out[1] == first + 1);
}

int test_constructs(void) {
  const struct CMUnitTest constructs[] = {
      INITIALISED(loops_give_the_results_of_the_threads),
      INITIALISED(what_cannot_become_loops_is_named_on_request_and_runs_all_the_same),
      INITIALISED(atomic_additions_at_the_end_of_a_kernel_all_arrive),
      INITIALISED(a_global_index_may_exceed_an_int),
  };
  return cmocka_run_group_tests(constructs, NULL, NULL);
}
