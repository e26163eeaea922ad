/* What a product means at the edges of its contract. */
#include "suite.h"

#include <math.h>

#define MIXED SIZES(5, 13, 5, 5)

/* A matrix of 1 x 1 blocks from its rows, in which 0 stands for an absent block. */
static struct sparse scalars(struct sizes rows, struct sizes columns, const double *values) {
  struct sparse matrix = sparse_empty(C_SMM_DOUBLE, rows, columns);
  for (int32_t row = 0; row < rows.count; ++row)
    for (int32_t column = 0; column < columns.count; ++column, ++values)
      if (*values != 0) *sparse_add(&matrix, row, column) = *values;
  return matrix;
}

#define SCALARS(rows, columns, ...) scalars(rows, columns, (const double[]){__VA_ARGS__})

/* Checks the library, and the plain loop too, against a result that was worked out by hand. */
static void expect_by_hand(struct product product, struct sparse wanted, uint64_t flops) {
  struct tally tally;
  product.quantum = 0x1p-10;
  SCOPED struct sparse plain = plain_multiply(&product, &tally);
  assert_true(sparse_matches(&plain, &wanted));
  assert_int_equal(tally.flops, flops);
  assert_true(product_is_right(&product, NULL));
  sparse_destroy(&wanted);
}

static int64_t blocks_of(struct product product) {
  assert_true(product_is_right(&product, NULL));
  SCOPED struct sparse result = plain_multiply(&product, NULL);
  return result.count;
}

TEST(a_product_is_skipped_below_eps_over_the_blocks_in_its_row) {
  const struct sizes two = SIZES(1, 1);
  SCOPED struct sparse a = SCALARS(two, two, 4, 0.75, 0, 0.75), b = SCALARS(two, two, 1, 0, 1, 8),
                       c = sparse_empty(C_SMM_DOUBLE, two, two);
  struct product product = {&a, &b, &c, .alpha = 1, .eps = 1};
  expect_by_hand(product, SCALARS(two, two, 4.75, 6, 0, 6), 8);
  product.alpha = -0.5;
  expect_by_hand(product, SCALARS(two, two, -2, -3, 0, -3), 6);
  product.alpha = 1, product.a_operation = C_BSM_TRANSPOSE;
  expect_by_hand(product, SCALARS(two, two, 4, 0, 1.5, 6), 8);
}

TEST(the_filter_sees_the_sum_with_the_old_c) {
  const struct sizes one = SIZES(1), four = SIZES(1, 1, 1, 1);
  SCOPED struct sparse a = SCALARS(one, one, 2), b = SCALARS(one, four, 2, 2, 0, 0),
                       c = SCALARS(one, four, -2, 1, 0.25, 0.75);
  expect_by_hand((struct product){&a, &b, &c, .alpha = 1, .beta = 2, .eps = 1},
                 SCALARS(one, four, 0, 6, 0, 1.5), 4);
}

TEST(a_kept_pattern_gains_and_loses_no_block) {
  const struct sizes one = SIZES(1), four = SIZES(1, 1, 1, 1);
  SCOPED struct sparse a = SCALARS(one, one, 2), b = SCALARS(one, four, 2, 2, 0.25, 0),
                       c = SCALARS(one, four, 0, 7, 0.125, 7);
  struct product product = {&a, &b, &c, .alpha = 1, .beta = 1, .eps = 1, .keeps_pattern = true};
  expect_by_hand(product, SCALARS(one, four, 0, 11, 0.125, 7), 2);
  struct sparse with_zeros = SCALARS(one, four, 0, 4, 1, 1);
  with_zeros.values[1] = with_zeros.values[2] = 0;
  product.beta = 0;
  expect_by_hand(product, with_zeros, 2);
}

TEST(matrices_may_be_empty_in_every_way) {
  const struct sizes choices[] = {{0, NULL}, SIZES(0, 0), SIZES(5, 0, 13)};
  for (int i = 0; i < 27; ++i) {
    const struct sizes m = choices[i % 3], n = choices[i / 3 % 3], k = choices[i / 9];
    for (int variant = 0; variant < 4; ++variant) {
      SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, m, k, variant == 1 ? 0 : 100, 1),
                           b = sparse_random(C_SMM_DOUBLE, k, n, variant == 2 ? 0 : 100, 2),
                           c = sparse_random(C_SMM_DOUBLE, m, n, 50, 3);
      CHECK_PRODUCT(&a, &b, &c, .alpha = 1, .beta = variant == 1, .eps = variant == 3 ? 0.1 : 0,
                    .keeps_pattern = variant == 2, .quantum = 1);
    }
  }
}

TEST(blocks_of_zeros_or_without_elements_exist_until_they_are_filtered) {
  const struct sizes outer = SIZES(5, 0), inner = SIZES(0);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, outer, inner, 100, 1),
                       b = sparse_random(C_SMM_DOUBLE, inner, outer, 100, 2),
                       c = sparse_empty(C_SMM_DOUBLE, outer, outer);
  assert_int_equal(blocks_of((struct product){&a, &b, &c, .alpha = 1}), 4);
  assert_int_equal(blocks_of((struct product){&a, &b, &c, .alpha = 1, .eps = 1e-300}), 0);
}

TEST(a_product_that_is_filtered_away_is_a_matrix_like_any_other) {
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, MIXED, MIXED, 80, 1),
                       empty = sparse_empty(C_SMM_DOUBLE, a.rows, a.columns);
  c_bsm_matrix x = sparse_upload(&a, NULL), y = sparse_upload(&a, NULL);
  OK(multiply_as(&(struct product){.c = &a, .alpha = 1, .eps = 1e9}, x, x, y, NULL, NULL));
  assert_true(matrix_holds(y, &empty, NULL));
  c_bsm_view view = {.size = sizeof view};
  OK(c_bsm_view_open(y, 0, &view, NULL));
  assert_true(view.count == 0 && view.elements == 0);
  expect_bytes(view.row_starts, (size_t)(a.rows.count + 1) * sizeof(int64_t), 0, NULL);
  OK(c_bsm_view_close(y, NULL));
  OK(multiply_as(&(struct product){.c = &a, .alpha = 1, .beta = 1}, y, y, x, NULL, NULL));
  assert_true(matrix_holds(x, &a, NULL));
}

TEST(a_factor_of_zero_keeps_its_matrices_from_being_read) {
  for (c_smm_type type = 0; (int)type < tested_types(); ++type) {
    SCOPED struct sparse x = sparse_random(type, MIXED, MIXED, 60, 1),
                         nans = sparse_random(type, x.rows, x.columns, 80, 2);
    sparse_scale(&nans, NAN);
    for (int variant = 0; variant < 4; ++variant) {
      const double eps = variant % 2 ? 0.1 : 0;
      const bool keeps = variant / 2;
      CHECK_PRODUCT(&x, &x, &nans, .alpha = 1, .eps = eps, .keeps_pattern = keeps, .quantum = 1);
      CHECK_PRODUCT(&nans, &nans, &x, .beta = 2, .eps = eps, .keeps_pattern = keeps, .quantum = 1);
      CHECK_PRODUCT(&nans, &nans, &nans, .eps = eps, .keeps_pattern = keeps);
    }
  }
}

TEST(the_output_may_be_any_operand) {
  SCOPED struct sparse x = sparse_random(C_SMM_DOUBLE, MIXED, MIXED, 60, 1),
                       y = sparse_random(C_SMM_DOUBLE, x.rows, x.columns, 60, 2);
  CHECK_PRODUCT(&x, &x, &x, .alpha = 1, .quantum = 1);
  CHECK_PRODUCT(&y, &x, &x, .alpha = 1, .beta = 1, .quantum = 1, .workspace_bytes = 1);
  CHECK_PRODUCT(&x, &y, &x, C_BSM_TRANSPOSE, .alpha = 1, .beta = -1, .quantum = 1);
  CHECK_PRODUCT(&x, &x, &x, .alpha = 2, .beta = 3, .keeps_pattern = true, .quantum = 1);
}

static void expect_square(c_bsm_matrix a, const struct sparse *blocks, c_bsm_matrix c) {
  const struct product product = {blocks, blocks, blocks, .alpha = 1, .eps = 0.01};
  SCOPED struct sparse wanted = plain_multiply(&product, NULL);
  assert_true(wanted.count > 0);
  OK(multiply_as(&product, a, a, c, NULL, NULL));
  assert_true(matrix_holds(c, &wanted, NULL));
}

/* The first values are so small that norms left from them would skip every product. */
TEST(nothing_stale_is_kept_when_a_matrix_changes) {
  tested_ranks = NULL; /* it writes all blocks through one view */
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(5), 70);
  SCOPED struct sparse band = sparse_band(C_SMM_DOUBLE, sizes, 2, 1),
                       tiny = sparse_band(C_SMM_DOUBLE, sizes, 2, 2),
                       other = sparse_random(C_SMM_DOUBLE, sizes, sizes, 7, 3);
  sparse_scale(&tiny, 1e-9);
  c_bsm_matrix a = sparse_upload(&tiny, NULL), c = sparse_upload(&tiny, NULL);
  const struct product square = {&band, &band, &band, .alpha = 1, .eps = 0.01};
  OK(multiply_as(&square, a, a, c, NULL, NULL));
  assert_int_equal(info_of(c).blocks, 0);

  c_bsm_view view = {.size = sizeof view};
  OK(c_bsm_view_open(a, C_BSM_VIEW_WRITE, &view, NULL));
  void *values = sparse_elements(&band);
  OK(c_acc_copy_to_device(view.values, values, (size_t)band.elements * sizeof(double), NULL));
  OK(c_bsm_view_close(a, NULL));
  expect_square(a, &band, c);
  free(values);

  SCOPED struct sparse squared = plain_multiply(&square, NULL);
  expect_square(c, &squared, c);
  OK(sparse_set(a, &other, NULL));
  expect_square(a, &other, c);
}

static void check_magnitudes(c_smm_type type, double of_a, double of_b, double alpha) {
  SCOPED struct sparse a = sparse_random(type, MIXED, MIXED, 100, 1),
                       b = sparse_random(type, a.rows, a.columns, 100, 2);
  sparse_scale(&a, of_a);
  sparse_scale(&b, of_b);
  const double typical = of_a * of_b * alpha;
  struct product product = {&a, &b, &a, .alpha = alpha, .eps = 1e-3 * typical};
  assert_int_equal(blocks_of(product), 16);
  product.eps = 1e6 * typical;
  assert_int_equal(blocks_of(product), 0);
  product.eps = 200 * typical; /* between the norms of the small blocks and of the large ones */
  product.eps = unambiguous_eps(&product);
  assert_in_range(blocks_of(product), 1, 15);
}

TEST(norms_neither_overflow_nor_underflow) {
  for (c_smm_type type = 0; (int)type < tested_types(); ++type) {
    const double huge = type_is_single(type) ? 1e25 : 1e200;
    check_magnitudes(type, 1e25, 1e-25, 1);
    check_magnitudes(type, 1 / huge, huge, 1);
    check_magnitudes(type, huge, 1, 1);
    check_magnitudes(type, 1, 1 / huge, 1);
    check_magnitudes(type, 1, 1, exp2(round(log2(huge))));
  }
}

/* With the large eps, only the blocks that hold a NaN or an infinity are left. */
static void check_special_value(c_smm_type type, struct sizes sizes, double value, int in) {
  SCOPED struct sparse a = sparse_random(type, sizes, sizes, 60, 1),
                       b = sparse_random(type, sizes, sizes, 60, 2),
                       c = sparse_random(type, sizes, sizes, 60, 3);
  struct sparse *spoilt = (struct sparse *[]){&a, &b, &c}[in];
  spoilt->values[spoilt->blocks[2].offset] = value;
  spoilt->values[spoilt->elements - 1] = value;
  struct product product = {&a, &b, &c, .alpha = 1, .beta = 1, .quantum = 1};
  const int64_t all = blocks_of(product);
  product.eps = 1e9;
  assert_in_range(blocks_of(product), 2, all / 2);
}

TEST(a_nan_or_an_infinity_is_kept_and_does_not_spread) {
  for (c_smm_type type = 0; (int)type < tested_types(); ++type) {
    for (int in = 0; in < 3; ++in) {
      check_special_value(type, SIZES(5, 13, 5, 5, 13, 5, 5), in == 1 ? INFINITY : NAN, in);
      check_special_value(type, SIZES(5, 5, 5, 5, 5, 5, 5), in == 1 ? NAN : -INFINITY, in);
    }
  }
}

TEST(the_defaults_give_a_times_b_and_times_come_only_on_request) {
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, MIXED, MIXED, 60, 1),
                       wanted = plain_multiply(&(struct product){&a, &a, &a, .alpha = 1}, NULL);
  c_bsm_matrix x = sparse_upload(&a, NULL);
  c_bsm_product product = {sizeof product, .a = x, .b = x, .c = sparse_upload(&a, NULL)};
  for (int is_timed = 0; is_timed < 2; ++is_timed) {
    c_bsm_report report = {.size = sizeof report, .pack_seconds = -1};
    product.flags = is_timed ? C_BSM_TIMED : 0;
    OK(c_bsm_multiply(&product, &report, NULL));
    assert_true(matrix_holds(product.c, &wanted, NULL));
    assert_true(report.peak_bytes >= (uint64_t)info_of(product.c).elements * sizeof(double));
    const double others =
        report.order_seconds + report.pack_seconds + report.pattern_seconds + report.filter_seconds;
    assert_true(is_timed
                    ? (report.arithmetic_seconds > 0 || !info_of(product.c).blocks) && others >= 0
                    : report.arithmetic_seconds == 0 && others == 0);
  }
}

/* A * B cancels exactly, which the norms cannot tell, so each block is computed and then dropped.
 */
TEST(dropped_blocks_take_no_lasting_memory) {
  SCOPED_SIZES const struct sizes outer = sizes_repeat(SIZES(23), 16);
  const struct sizes inner = SIZES(23, 23);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, outer, inner, 100, 1),
                       b = sparse_random(C_SMM_DOUBLE, inner, outer, 100, 2);
  for (int64_t i = 0; i < a.elements; ++i) a.values[i] = 1;
  for (int64_t i = 0; i < b.elements; ++i) b.values[i] = i < b.elements / 2 ? 1 : -1;
  c_bsm_matrix x = sparse_upload(&a, NULL), y = sparse_upload(&b, NULL),
               c = new_matrix(C_SMM_DOUBLE, outer, outer);
  OK(multiply_as(&(struct product){.c = &a, .alpha = 1, .eps = 0.1}, x, y, c, NULL, NULL));
  assert_int_equal(info_of(c).blocks, 0);
  const uint64_t with_c = pool_of(C_ACC_MEMORY_DEVICE).live_bytes;
  OK(c_bsm_destroy(c));
  const uint64_t unfiltered = sizeof(double) * 16 * 23 * 16 * 23;
  assert_in_range(with_c - pool_of(C_ACC_MEMORY_DEVICE).live_bytes, 0, unfiltered / 20);
}

int test_edges(void) {
  const struct CMUnitTest tests[] = {
      WITH_BSM(a_product_is_skipped_below_eps_over_the_blocks_in_its_row),
      WITH_BSM(the_filter_sees_the_sum_with_the_old_c),
      WITH_BSM(a_kept_pattern_gains_and_loses_no_block),
      WITH_BSM(matrices_may_be_empty_in_every_way),
      WITH_BSM(blocks_of_zeros_or_without_elements_exist_until_they_are_filtered),
      WITH_BSM(a_product_that_is_filtered_away_is_a_matrix_like_any_other),
      WITH_BSM(a_factor_of_zero_keeps_its_matrices_from_being_read),
      WITH_BSM(the_output_may_be_any_operand),
      WITH_BSM(nothing_stale_is_kept_when_a_matrix_changes),
      WITH_BSM(norms_neither_overflow_nor_underflow),
      WITH_BSM(a_nan_or_an_infinity_is_kept_and_does_not_spread),
      WITH_BSM(the_defaults_give_a_times_b_and_times_come_only_on_request),
      WITH_BSM(dropped_blocks_take_no_lasting_memory)};
  return cmocka_run_group_tests_name("edges", tests, NULL, NULL);
}
