/* Products of symmetric and Hermitian matrices. With a symmetric pattern and no filter, the flops
 * are known exactly, and so show that only one triangle is computed. */
#include "suite.h"

enum { RING_ROWS = 65 };

TEST(an_operand_counts_as_the_full_matrix_with_every_operation) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(13, 5, 5), 9);
  const c_smm_type type = C_SMM_COMPLEX_DOUBLE;
  for (c_bsm_symmetry symmetry = C_BSM_SYMMETRIC; symmetry <= C_BSM_HERMITIAN; ++symmetry) {
    SCOPED struct sparse a = sparse_random(type, sizes, sizes, 35, 1),
                         general = sparse_random(type, sizes, sizes, 35, 2);
    sparse_keep_triangle(&a, symmetry);
    for (c_bsm_operation op = C_BSM_NONE; op <= C_BSM_CONJUGATE_TRANSPOSE; ++op) {
      CHECK_PRODUCT(&a, &general, &general, .a_operation = op, .alpha = I, .quantum = 1);
      CHECK_PRODUCT(&a, &a, &general, .b_operation = op, .alpha = 1, .quantum = 1);
    }
  }
}

TEST(matrices_that_do_not_commute_give_a_general_one) {
  const struct sizes sizes = SIZES(5, 13, 5);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, sizes, sizes, 100, 1),
                       b = sparse_random(C_SMM_DOUBLE, sizes, sizes, 100, 2),
                       c = sparse_empty(C_SMM_DOUBLE, sizes, sizes);
  sparse_keep_triangle(&a, C_BSM_SYMMETRIC);
  sparse_keep_triangle(&b, C_BSM_SYMMETRIC);
  const struct product product = {&a, &b, &c, .alpha = 1, .quantum = 1};
  assert_true(product_is_right(&product, NULL));
  SCOPED struct sparse result = plain_multiply(&product, NULL),
                       transpose = sparse_apply(&result, C_BSM_TRANSPOSE);
  assert_false(sparse_agrees_at(&result, &transpose, 0, 1));
}

static void check_ring(c_smm_type type, c_bsm_symmetry symmetry, struct sizes sizes) {
  SCOPED struct sparse a = sparse_ring(type, sizes, symmetry);
  CHECK_PRODUCT(&a, &a, &a, .alpha = 1, .beta = -2, .workspace_bytes = 1 << 16, .quantum = 1);
  /* Only B has an order, and the rows must follow it too. */
  SCOPED struct sparse diagonal = sparse_band(type, sizes, 0, 2);
  CHECK_PRODUCT(&diagonal, &a, &a, .alpha = 1, .keeps_pattern = true, .quantum = 1);
}

TEST(blocks_that_are_computed_below_the_diagonal_are_mirrored) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(13, 5, 5), RING_ROWS);
  check_ring(C_SMM_COMPLEX_DOUBLE, C_BSM_HERMITIAN, sizes);
  SCOPED_SIZES const struct sizes cut =
      sizes_repeat(SIZES(5, 13, 5, 5, 5, 5, 5, 5, 5, 70), RING_ROWS);
  check_ring(C_SMM_DOUBLE, C_BSM_SYMMETRIC, cut);
}

/* The first product groups the rows of X in the user's numbering, and leaves its columns alone. */
TEST(a_matrix_that_gains_an_order_uses_it_for_rows_and_columns) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(5), RING_ROWS);
  SCOPED struct sparse ring = sparse_ring(C_SMM_DOUBLE, sizes, C_BSM_SYMMETRIC),
                       full = sparse_unfold(&ring),
                       diagonal = sparse_band(C_SMM_DOUBLE, sizes, 0, 1);
  const struct product square = {&full, &full, &ring, .alpha = 1, .quantum = 1};
  c_bsm_matrix x = sparse_upload(&diagonal, NULL), y = sparse_upload(&diagonal, NULL),
               c = sparse_upload(&ring, NULL);
  OK(multiply_as(&square, x, y, y, NULL, NULL));
  OK(sparse_set(x, &full, NULL));
  OK(multiply_as(&square, x, x, c, NULL, NULL));
  SCOPED struct sparse found = sparse_download(c, NULL), wanted = plain_multiply(&square, NULL);
  assert_true(triangle_matches(&found, &wanted));
}

int test_symmetry(void) {
  const struct CMUnitTest tests[] = {
      WITH_BSM(an_operand_counts_as_the_full_matrix_with_every_operation),
      WITH_BSM(matrices_that_do_not_commute_give_a_general_one),
      WITH_BSM(blocks_that_are_computed_below_the_diagonal_are_mirrored),
      WITH_BSM(a_matrix_that_gains_an_order_uses_it_for_rows_and_columns)};
  return cmocka_run_group_tests_name("symmetry", tests, NULL, NULL);
}
