/* The DBCSR adapter when a call of the backend fails. DBCSR multiplies a refused stack on the CPU.
 */
#include "bindings/dbcsr/dbcsr.h"
#include "scene.h"

enum { MAX_EDGE = 1, C_ELEMENTS = 3 };

/* Returns whether the stack got as far as the failing call. */
static bool multiply_failing_at(long call, int *half_done) {
  /* The blocks of B are 1 x 1 and 1 x 2, so that only the first is transposed. */
  const int rows[] = {1, 1, 1, 1, 1, 1, 0, 1, 2, 1, 1, 1, 2, 0};
  double c[C_ELEMENTS] = {0};
  assert_int_equal(c_dbcsr_acc_init(), 0);
  const void *factors = upload((double[]){2, 3}, sizeof(double[2]));
  void *sums = upload(c, sizeof c);
  struct controls *controls = plugin_controls();
  controls->failure = C_ACC_ERROR_BACKEND;
  controls->fail_at = controls->calls + call;
  const bool is_refused = libsmm_acc_process(rows, NULL, 2, DBCSR_REAL8, factors, factors, sums, 1,
                                             2, 1, MAX_EDGE, 0, NULL, NULL) < 0;
  const bool has_failed = controls->calls >= controls->fail_at;
  controls->fail_at = 0;
  if (c_dbcsr_acc_memcpy_d2h(sums, c, sizeof c, NULL) == 0) {
    const double wanted[][C_ELEMENTS] = {{4, 4, 6}, {0}};
    assert_memory_equal(c, wanted[is_refused], sizeof c);
  } else {
    assert_true(is_refused);
    ++*half_done;
  }
  assert_int_equal(c_dbcsr_acc_finalize(), 0);
  return has_failed;
}

TEST(a_refused_stack_leaves_c_alone_or_spoils_the_download) {
  int half_done = 0;
  for (long call = 1; multiply_failing_at(call, &half_done); ++call) continue;
  assert_true(half_done > 0);
}

int main(void) {
  const struct CMUnitTest adapter[] = {
      IN_SCENE(a_refused_stack_leaves_c_alone_or_spoils_the_download)};
  return cmocka_run_group_tests(adapter, NULL, NULL);
}
