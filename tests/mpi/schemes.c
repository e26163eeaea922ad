/* Each way of dividing a product is chosen where it should be, is right, and sends little. */
#include "groups.h"

static c_bsm_report report_of(const struct product *product) {
  c_bsm_report report = {.size = sizeof report};
  assert_true(product_is_right(product, NULL));
  OK(multiply_as(product, sparse_upload(product->a, NULL), sparse_upload(product->b, NULL),
                 sparse_upload(product->c, NULL), &report, NULL));
  return report;
}

/* With and without a filter, old values, a kept pattern, a symmetric result, and small stages. */
static void check_scheme(const struct sparse *a, c_bsm_scheme scheme) {
  for (int options = 0; options < 16; ++options) {
    SCOPED struct sparse c = sparse_random(a->type, a->rows, a->rows, 90, 2);
    if (options & 8) sparse_keep_triangle(&c, C_BSM_SYMMETRIC);
    struct product product = {a,
                              a,
                              &c,
                              .b_operation = C_BSM_TRANSPOSE,
                              .alpha = 1,
                              .beta = options & 1,
                              .eps = options & 2 ? 40 : 0,
                              .keeps_pattern = options % 8 > 5,
                              .workspace_bytes = options & 4 ? 4096 : 0,
                              .quantum = 1};
    product.eps = product.eps ? unambiguous_eps(&product) : 0;
    if (options)
      assert_true(product_is_right(&product, NULL));
    else
      assert_int_equal(report_of(&product).scheme, scheme);
  }
}

TEST(a_sparse_product_fetches_rows) {
  NEEDS_RANKS(2);
  SCOPED_SIZES struct sizes sizes = sizes_repeat(SIZES(2, 3), 70);
  SCOPED struct sparse band = sparse_band(C_SMM_DOUBLE, sizes, 1, 1);
  check_scheme(&band, C_BSM_SCHEME_ROWS);
}

TEST(a_full_product_forms_teams) {
  NEEDS_RANKS(7);
  SCOPED_SIZES struct sizes sizes = sizes_repeat(SIZES(2, 3), 40);
  SCOPED struct sparse full = sparse_random(C_SMM_DOUBLE, sizes, sizes, 100, 1);
  check_scheme(&full, C_BSM_SCHEME_TEAMS);
}

TEST(a_long_product_divides_k) {
  NEEDS_RANKS(2);
  SCOPED_SIZES struct sizes depth = sizes_repeat(SIZES(2, 3), 400);
  SCOPED struct sparse flat = sparse_random(C_SMM_DOUBLE, SIZES(3, 2, 3), depth, 50, 1);
  check_scheme(&flat, C_BSM_SCHEME_DEPTH);
}

/* A chain in which each link has a strong neighbour and 40 weak ones, numbered by jumps. */
TEST(neighbours_stay_together_and_filtered_blocks_stay_home) {
  NEEDS_RANKS(2);
  enum { LINKS = 4001, JUMP = 1237, REACH = 20, EDGE = 8 };
  SCOPED_SIZES struct sizes sizes = sizes_repeat(SIZES(EDGE), LINKS);
  SCOPED struct sparse chain = sparse_empty(C_SMM_DOUBLE, sizes, sizes);
  for (int32_t row = 0; row < LINKS; ++row)
    for (int32_t column = 0; column < LINKS; ++column) {
      const int apart = abs(row * JUMP % LINKS - column * JUMP % LINKS);
      if (apart <= REACH) *sparse_add(&chain, row, column) = apart <= 1 ? 1 : 1e-6;
    }
  c_bsm_matrix a = sparse_upload(&chain, NULL);
  c_bsm_product product = {sizeof product, .a = a, .b = a,
                           .c = new_matrix(C_SMM_DOUBLE, sizes, sizes)};
  c_bsm_report all = {.size = sizeof all}, filtered = all;
  OK(c_bsm_multiply(&product, &all, NULL));
  product.eps = 1e-3;
  OK(c_bsm_multiply(&product, &filtered, NULL));
  const uint64_t row_bytes = (2 * REACH + 1) * (sizeof(double) * EDGE * EDGE + 8);
  assert_in_range(all.sent_bytes, REACH * row_bytes / 2, 16 * row_bytes * REACH); /* a few cuts */
  assert_true(filtered.sent_bytes < all.sent_bytes / 10);
}

int test_schemes(void) {
  const struct CMUnitTest tests[] = {
      WITH_BSM(a_sparse_product_fetches_rows), WITH_BSM(a_full_product_forms_teams),
      WITH_BSM(a_long_product_divides_k),
      WITH_BSM(neighbours_stay_together_and_filtered_blocks_stay_home)};
  return cmocka_run_group_tests_name("schemes", tests, NULL, NULL);
}
