/* An error of one rank is that of all, changes nothing, and leaves the ranks in step. */
#include "groups.h"
#include "tests/plugin/controls.h"

#include <stdio.h>

static bool is_last(void) { return tested_ranks_info().rank == tested_ranks_info().count - 1; }

static struct sparse band(void) {
  static const int32_t sizes[] = {2, 3, 2, 3, 2, 3, 2, 3, 2, 3, 2, 3, 2, 3};
  return sparse_band(C_SMM_DOUBLE, (struct sizes){COUNT_OF(sizes), sizes}, 2, 1);
}

TEST(a_bad_argument_on_one_rank_is_named_on_all) {
  NEEDS_RANKS(2);
  SCOPED struct sparse blocks = band();
  c_bsm_matrix a = sparse_upload(&blocks, NULL), other = sparse_upload(&blocks, NULL), made = NULL;
  const int32_t outside = is_last() ? 99 : 0;
  char cause[64];
  snprintf(cause, sizeof cause, "c_bsm_filter: on rank %d: eps is -1",
           tested_ranks_info().count - 1);
  BAD(c_bsm_filter(a, is_last() ? -1 : 1e9, NULL), cause);
  BAD(c_bsm_set(a, &(c_bsm_input){sizeof(c_bsm_input), 1, .rows = &outside, .columns = &outside},
                NULL),
      "99");
  BAD(c_bsm_scale(a, is_last() ? NULL : &(double){2}, NULL), "alpha is NULL");
  REFUSED(c_bsm_copy(is_last() ? NULL : other, a, NULL), C_ACC_ERROR_HANDLE, "from is NULL");
  BAD(c_bsm_take(a, NULL, other, NULL), "to is distributed");
  BAD(c_bsm_copy(taken_from(a, NULL, NULL), a, NULL), "not on the same ranks");

  BAD(c_bsm_scale(a, &(double){is_last() ? 2 : 3}, NULL), "the ranks differ");
  BAD(c_bsm_filter(is_last() ? a : other, 1e9, NULL), "the ranks differ");
  BAD(is_last() ? c_bsm_filter(a, 1e9, NULL) : c_bsm_copy(other, a, NULL), "the ranks differ");
  BAD(c_bsm_multiply(
          &(c_bsm_product){sizeof(c_bsm_product), .a = a, .b = a, .c = a, .eps = is_last()}, NULL,
          NULL),
      "the ranks differ");
  const int32_t size = 1 + is_last();
  BAD(c_bsm_create(C_ACC_SELECTED,
                   &(c_bsm_shape){sizeof(c_bsm_shape), 1, 1, &size, &size, .ranks = tested_ranks},
                   &made),
      "the ranks differ");
  assert_null(made);
  HOLDS(a, &blocks);
}

TEST(a_rank_that_has_failed_may_skip_ahead) {
  NEEDS_RANKS(2);
  SCOPED struct sparse blocks = band();
  c_bsm_matrix a = sparse_upload(&blocks, NULL);
  c_acc_status status = C_ACC_SUCCESS;
  if (is_last()) status = c_acc_error_set(C_ACC_ERROR_FILE, "the disk is full");
  for (int round = 0; round < 2 && !is_last(); ++round) {
    REFUSED(c_bsm_filter(a, 1e9, NULL), C_ACC_ERROR_FILE, "the disk is full");
    /* These end with an agreement of their own. */
    REFUSED(c_bsm_sign(a, a, NULL, NULL, NULL), C_ACC_ERROR_FILE, "the disk is full");
    REFUSED(c_bsm_write(a, "/dev/null", NULL), C_ACC_ERROR_FILE, "the disk is full");
    REFUSED(
        c_bsm_read(&(c_bsm_file){sizeof(c_bsm_file), "/dev/null", .ranks = tested_ranks}, &a, NULL),
        C_ACC_ERROR_FILE, "/dev/null: the file is empty");
  }
  REFUSED(c_bsm_ranks_agree(tested_ranks, status), C_ACC_ERROR_FILE, "the disk is full");
  OK(c_bsm_ranks_agree(tested_ranks, C_ACC_SUCCESS));
  HOLDS(a, &blocks);
}

/* The last rank skips the innermost routine, which the others end before they join it. */
TEST(routines_nest_to_any_depth) {
  enum { DEPTH = 20 };
  NEEDS_RANKS(2);
  for (int depth = 0; depth < DEPTH; ++depth) OK(c_bsm_ranks_enter(tested_ranks));
  c_acc_status status = C_ACC_SUCCESS;
  if (is_last()) {
    status = c_acc_error_set(C_ACC_ERROR_FILE, "the disk is full");
  } else {
    OK(c_bsm_ranks_enter(tested_ranks));
    REFUSED(c_bsm_ranks_agree(tested_ranks, status), C_ACC_ERROR_FILE, "the disk is full");
  }
  REFUSED(c_bsm_ranks_agree(tested_ranks, status), C_ACC_ERROR_FILE, "the disk is full");
  for (int depth = 1; depth < DEPTH; ++depth) OK(c_bsm_ranks_agree(tested_ranks, C_ACC_SUCCESS));
}

static int stop_on_last_rank(const c_bsm_iteration *iteration, void *context) {
  (void)iteration, (void)context;
  return is_last();
}

TEST(the_callback_of_one_rank_stops_all) {
  c_bsm_matrix matrix = new_matrix(C_SMM_DOUBLE, SIZES(2, 3), SIZES(2, 3));
  OK(c_bsm_add_to_diagonal(matrix, &(double){2}, NULL));
  const c_bsm_solver solver = {sizeof solver, .on_iteration = stop_on_last_rank};
  REFUSED(c_bsm_sign(matrix, matrix, &solver, NULL, NULL), C_ACC_ERROR_STOPPED, "callback");
  OK(c_bsm_sign(matrix, matrix, NULL, NULL, NULL));
}

/* Each call that the last rank makes to its device fails in turn, until the product needs no more.
 */
TEST(a_device_may_fail_anywhere_in_a_product) {
  if (strcmp(chosen_backend(), "test") != 0) SKIP("it needs the test plugin");
  struct controls *controls = NULL;
  OK(c_acc_device_native(C_ACC_SELECTED, (void **)&controls));
  SCOPED struct sparse blocks = band();
  const struct product product = {&blocks,   &blocks,     &blocks,     .alpha = 1,
                                  .beta = 1, .eps = 1e-3, .quantum = 1};
  assert_true(product_is_right(&product, NULL));
  c_bsm_matrix a = sparse_upload(&blocks, NULL), c = sparse_upload(&blocks, NULL);
  controls->failure = C_ACC_ERROR_BACKEND;
  long failures = 0;
  for (long call = 1, has_failed = 1; has_failed; ++call) {
    if (is_last()) controls->fail_at = controls->calls + call;
    const c_acc_status status = multiply_as(&product, a, a, c, NULL, NULL);
    const bool is_reached = is_last() && controls->calls >= controls->fail_at;
    controls->fail_at = 0;
    has_failed = c_bsm_ranks_agree(tested_ranks, is_reached ? C_ACC_ERROR_BACKEND : C_ACC_SUCCESS);
    if (status == C_ACC_SUCCESS) { /* the library can do without some calls */
      OK(sparse_set(c, &blocks, NULL));
      continue;
    }
    assert_int_equal(status, C_ACC_ERROR_BACKEND);
    if (++failures % 16 == 0) HOLDS(c, &blocks);
  }
  assert_true(failures > 5);
  assert_true(product_is_right(&product, NULL));
}

int test_failures(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(a_bad_argument_on_one_rank_is_named_on_all),
                                     WITH_BSM(a_rank_that_has_failed_may_skip_ahead),
                                     WITH_BSM(routines_nest_to_any_depth),
                                     WITH_BSM(the_callback_of_one_rank_stops_all),
                                     WITH_BSM(a_device_may_fail_anywhere_in_a_product)};
  return cmocka_run_group_tests_name("failures", tests, NULL, NULL);
}
