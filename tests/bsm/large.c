/* Counts beyond 32 bits. Only a GPU is quick enough for them. */
#include "suite.h"

#define GIB ((uint64_t)1 << 30)

static bool has_room(uint64_t bytes) {
  uint64_t available = 0;
  OK(c_acc_device_memory(C_ACC_SELECTED, &available));
  return chosen_scale() == SCALE_LARGE && available >= bytes;
}

/* A full matrix of 1 x 1 blocks. */
static struct sparse rank_one(struct sizes sizes, double factor, int row_cycle, int column_cycle) {
  struct sparse matrix = sparse_empty(C_SMM_DOUBLE, sizes, sizes);
  for (int32_t row = 0; row < sizes.count; ++row)
    for (int32_t column = 0; column < sizes.count; ++column)
      *sparse_add(&matrix, row, column) =
          factor * (row % row_cycle + 1) * (column % column_cycle + 1);
  return matrix;
}

TEST(more_than_2_to_the_32_products_fit_a_bounded_workspace) {
  if (!has_room(4 * GIB)) SKIP("it needs a GPU, or TEST_SCALE=2, and 4 GiB");
  enum { EDGE = 1630 };
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(1), EDGE);
  double inner = 0;
  for (int k = 0; k < EDGE; ++k) inner += (k % 5 + 1) * (k % 7 + 1);
  SCOPED struct sparse a = rank_one(sizes, 1, 3, 5), b = rank_one(sizes, 1, 7, 11),
                       wanted = rank_one(sizes, inner, 3, 11);
  c_bsm_matrix x = sparse_upload(&a, NULL), y = sparse_upload(&b, NULL),
               c = new_matrix(C_SMM_DOUBLE, sizes, sizes);
  for (int filters = 0; filters < 2; ++filters) {
    c_bsm_report report = {.size = sizeof report};
    const struct product product = {
        .c = &a, .alpha = 1, .eps = filters, .workspace_bytes = GIB / 4};
    OK(multiply_as(&product, x, y, c, &report, NULL));
    assert_int_equal(report.flops, (uint64_t)2 * EDGE * EDGE * EDGE);
    assert_in_range(report.peak_bytes, 1, 4 * GIB); /* which is less than a byte for each product */
    assert_true(matrix_holds(c, &wanted, NULL));
  }
}

/* C = x y' is too large to fetch, so it is checked by C z = x (y' z), and likewise transposed. */
TEST(a_matrix_has_more_than_2_to_the_31_elements) {
  if (!has_room(40 * GIB)) SKIP("it needs a GPU, or TEST_SCALE=2, and 40 GiB");
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(64), 730);
  const struct sizes one = SIZES(1);
  SCOPED struct sparse x = sparse_random(C_SMM_FLOAT, sizes, one, 100, 1),
                       y = sparse_random(C_SMM_FLOAT, sizes, one, 100, 2),
                       z = sparse_random(C_SMM_FLOAT, sizes, one, 100, 3);
  c_bsm_matrix c = new_matrix(C_SMM_FLOAT, sizes, sizes);
  struct product product = {.c = &x, .b_operation = C_BSM_TRANSPOSE, .alpha = 1, .eps = 0.5};
  OK(multiply_as(&product, sparse_upload(&x, NULL), sparse_upload(&y, NULL), c, NULL, NULL));
  assert_int_equal(info_of(c).elements, x.elements * y.elements);
  assert_true(info_of(c).elements > INT32_MAX);

  for (int is_transposed = 0; is_transposed < 2; ++is_transposed) {
    const struct sparse *inner = is_transposed ? &x : &y;
    double dot = 0;
    for (int64_t i = 0; i < z.elements; ++i) dot += creal(inner->values[i] * z.values[i]);
    assert_true(dot != 0);
    SCOPED struct sparse wanted = sparse_apply(is_transposed ? &y : &x, C_BSM_NONE);
    sparse_scale(&wanted, dot);
    c_bsm_matrix vector = sparse_upload(&z, NULL);
    product = (struct product){.c = &z, .a_operation = (c_bsm_operation)is_transposed, .alpha = 1};
    OK(multiply_as(&product, c, vector, vector, NULL, NULL));
    assert_true(matrix_holds(vector, &wanted, NULL));
  }
}

int test_large(void) {
  const struct CMUnitTest tests[] = {
      WITH_BSM(more_than_2_to_the_32_products_fit_a_bounded_workspace),
      WITH_BSM(a_matrix_has_more_than_2_to_the_31_elements)};
  return cmocka_run_group_tests_name("large", tests, NULL, NULL);
}
