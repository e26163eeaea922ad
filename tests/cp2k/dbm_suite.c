/* dbm_suite BACKEND [PATTERN] runs a client of DBM, whose dbm_multiply libc_acc_dbm has taken over.
 * With TEST_HANDS_BACK, it expects the products to reach the stand-in. */
#include "stand_in.h"
#include "tests/plugin/controls.h"
#include "tests/support.h"

#include <math.h>

enum { MOST_BLOCKS = 9 };

struct partition {
  int count, sizes[MOST_BLOCKS];
};

struct product {
  bool is_a_transposed, is_b_transposed, retains_sparsity;
  double alpha, beta, eps;
  struct dbm_matrix *a, *b, *c;
};

static struct partition random_partition(uint64_t *seed, int smallest) {
  struct partition partition = {1 + random_below(seed, MOST_BLOCKS), {0}};
  for (int i = 0; i < partition.count; ++i)
    partition.sizes[i] = smallest + random_below(seed, 6 - smallest);
  return partition;
}

/* Small integers, which half of the blocks scale by 2^-10, so that every result is exact. */
static struct dbm_matrix *random_matrix(uint64_t *seed, const struct partition *rows,
                                        const struct partition *columns, int percent) {
  struct dbm_distribution *distribution = NULL;
  struct dbm_matrix *matrix = NULL;
  const int coordinates[MOST_BLOCKS] = {0};
  dbm_distribution_new(&distribution, 0, rows->count, columns->count, coordinates, coordinates);
  dbm_create(&matrix, distribution, "random", rows->count, columns->count, rows->sizes,
             columns->sizes);
  dbm_distribution_release(distribution);
  for (int i = 0; i < rows->count; ++i)
    for (int j = 0; j < columns->count; ++j) {
      const int elements = rows->sizes[i] * columns->sizes[j];
      const double scale = random_below(seed, 2) ? 1 : 0x1p-10;
      double *values = test_malloc((size_t)elements * sizeof *values + 1);
      for (int at = 0; at < elements; ++at) values[at] = scale * (random_below(seed, 7) - 3);
      if (random_below(seed, 100) < percent) dbm_put_block(matrix, i, j, false, values);
      test_free(values);
    }
  return matrix;
}

static struct product random_product(uint64_t seed, int smallest) {
  struct product product = {.is_a_transposed = random_below(&seed, 2)};
  product.is_b_transposed = random_below(&seed, 2);
  product.retains_sparsity = !random_below(&seed, 3);
  product.alpha = (double[]){1, -0.5}[random_below(&seed, 2)];
  product.beta = (double[]){0, 1, -2}[random_below(&seed, 3)];
  product.eps = (double[]){0, 0.0317, -0.0317}[random_below(&seed, 3)];
  const bool is_square = !random_below(&seed, 4);
  const struct partition m = random_partition(&seed, smallest);
  const struct partition n = is_square ? m : random_partition(&seed, smallest);
  const struct partition k = is_square ? m : random_partition(&seed, smallest);
  product.a =
      product.is_a_transposed ? random_matrix(&seed, &k, &m, 50) : random_matrix(&seed, &m, &k, 50);
  product.b = is_square                 ? product.a
              : product.is_b_transposed ? random_matrix(&seed, &n, &k, 50)
                                        : random_matrix(&seed, &k, &n, 50);
  product.c = random_matrix(&seed, &m, &n, 50 * random_below(&seed, 3));
  return product;
}

static void release(const struct product *product) {
  if (product->b != product->a) dbm_release(product->b);
  dbm_release(product->a);
  dbm_release(product->c);
}

static int64_t multiply(dbm_multiply_function *function, const struct product *product,
                        struct dbm_matrix *c) {
  int64_t flops = -1;
  function(product->is_a_transposed, product->is_b_transposed, product->alpha, product->a,
           product->b, product->beta, c, product->retains_sparsity, product->eps, &flops);
  return flops;
}

static struct partition rows_of(const struct dbm_matrix *matrix, bool is_transposed) {
  struct partition partition = {0};
  const int *sizes = NULL;
  (is_transposed ? dbm_get_col_sizes : dbm_get_row_sizes)(matrix, &partition.count, &sizes);
  memcpy(partition.sizes, sizes, (size_t)partition.count * sizeof *sizes);
  return partition;
}

static struct dbm_matrix *copy_of(const struct dbm_matrix *matrix) {
  const struct partition rows = rows_of(matrix, false), columns = rows_of(matrix, true);
  struct dbm_matrix *copy = NULL;
  dbm_create(&copy, dbm_get_distribution(matrix), "copy", rows.count, columns.count, rows.sizes,
             columns.sizes);
  dbm_copy(copy, matrix);
  return copy;
}

struct tally {
  int elements, wrong, not_a_number; /* a NaN that was found does not count as wrong */
};

static struct tally compare(struct dbm_matrix *found_c, struct dbm_matrix *wanted_c) {
  struct tally tally = {0};
  for (int i = 0; i < rows_of(wanted_c, false).count; ++i)
    for (int j = 0; j < rows_of(wanted_c, true).count; ++j) {
      double *got = NULL, *wanted = NULL;
      int m = 0, n = 0;
      dbm_get_block_p(found_c, i, j, &got, &m, &n);
      dbm_get_block_p(wanted_c, i, j, &wanted, &m, &n);
      if (!got != !wanted) fail_msg("block (%d, %d) is %s", i, j, got ? "surplus" : "missing");
      for (int at = 0; got && wanted && at < m * n; ++at, ++tally.elements) {
        tally.not_a_number += isnan(got[at]) != 0;
        tally.wrong += !isnan(got[at]) && got[at] != wanted[at];
      }
    }
  return tally;
}

/* The pattern, the values and the flops must be DBM's. */
static struct tally multiply_both_ways(const struct product *product) {
  struct dbm_matrix *wanted = copy_of(product->c);
  const int64_t flops = multiply(stand_in_multiply, product, wanted);
  assert_int_equal(multiply(dbm_multiply, product, product->c), flops);
  const struct tally tally = compare(product->c, wanted);
  dbm_release(wanted);
  assert_int_equal(tally.wrong, 0);
  return tally;
}

static void expect_right(const struct product *product, bool is_handed_back) {
  const int calls = stand_in_calls();
  assert_int_equal(multiply_both_ways(product).not_a_number, 0);
  if (!getenv("C_ACC_CHECK"))
    assert_int_equal(stand_in_calls() - calls, is_handed_back || getenv("TEST_HANDS_BACK"));
}

TEST(random_products_match_dbm) {
  const char *seeds = getenv("TEST_SEEDS");
  for (int seed = 0; seed < (seeds ? atoi(seeds) : 300); ++seed) {
    const struct product product = random_product((uint64_t)seed, seed % 3 != 0);
    /* The second time, C often has the result's pattern already. */
    for (int round = 0; round < 2; ++round) expect_right(&product, false);
    release(&product);
  }
}

TEST(old_values_are_not_read_if_beta_is_zero) {
  const struct partition one = {1, {2}}, two = {2, {2, 2}};
  uint64_t seed = 1;
  const struct product product = {.alpha = 1,
                                  .a = random_matrix(&seed, &two, &one, 0),
                                  .b = random_matrix(&seed, &one, &two, 100),
                                  .c = random_matrix(&seed, &two, &two, 0)};
  dbm_put_block(product.a, 0, 0, false, (double[]){1, 2, 3, 4});
  for (int i = 0; i < 2; ++i) dbm_put_block(product.c, i, i, false, (double[]){NAN, 1, 1, NAN});
  expect_right(&product, false);
  assert_int_equal(dbm_get_num_blocks(product.c), 3);
  release(&product);
}

/* C fills the ring of pinned chunks more than once, and its blocks lie across their ends. */
TEST(a_large_matrix_comes_through_whole) {
  const struct partition sizes = {5, {3, 700, 1, 611, 5}}, inner = {1, {2}};
  uint64_t seed = 2;
  const struct product product = {.alpha = 1,
                                  .beta = 1,
                                  .a = random_matrix(&seed, &sizes, &inner, 0),
                                  .b = random_matrix(&seed, &inner, &sizes, 100),
                                  .c = random_matrix(&seed, &sizes, &sizes, 100)};
  dbm_put_block(product.a, 0, 0, false, (double[]){1, 2, 3, 4, 5, 6});
  expect_right(&product, false);
  release(&product);
}

TEST(what_has_another_meaning_is_handed_back) {
  const struct partition sizes = {3, {2, 3, 1}};
  uint64_t seed = 3;
  struct product product = {.beta = 2, .c = random_matrix(&seed, &sizes, &sizes, 0)};
  product.a = product.b = random_matrix(&seed, &sizes, &sizes, 100);
  expect_right(&product, true); /* with alpha = 0, DBM still creates blocks */
  product.alpha = 1;
  product.eps = INFINITY;
  expect_right(&product, true);
  const int calls = stand_in_calls();
  dbm_multiply(false, false, 1, product.a, product.b, 0, product.c, false, 0, NULL);
  dbm_multiply(false, false, 1, product.a, product.c, 0, product.c, false, 0, &(int64_t){0});
  assert_int_equal(stand_in_calls() - calls, 2);
  release(&product);
}

/* `call` numbers the product's call into the plugin that fails. Returns whether the result is lost,
 * in which case all of it must be NaN. */
static bool multiply_with_failure(struct controls *controls, long call) {
  const struct partition sizes = {3, {2, 3, 1}};
  uint64_t seed = 4;
  struct product product = {.alpha = 1, .beta = 1, .eps = 0.0317};
  product.a = product.b = random_matrix(&seed, &sizes, &sizes, 100);
  product.c = random_matrix(&seed, &sizes, &sizes, 50);
  controls->fail_at = controls->calls + call;
  const struct tally tally = multiply_both_ways(&product);
  assert_true(tally.not_a_number == 0 || tally.not_a_number == tally.elements);
  release(&product);
  return tally.not_a_number > 0;
}

/* Only a failure in the last copy can lose the result. This test comes last, since it ends with a
 * lost device. */
TEST(a_failure_hands_the_product_back) {
  if (strcmp(chosen_backend(), "test") != 0) SKIP("only the test plugin fails on request");
  struct controls *controls = NULL;
  OK(c_acc_init());
  OK(c_acc_device_native(C_ACC_SELECTED, (void **)&controls));
  controls->failure = C_ACC_ERROR_BACKEND;
  const int calls = stand_in_calls();
  long lost = 0, losing_call = 0;
  /* Call 0 does not exist, so the first product fills the pool and the later ones are alike. */
  for (long call = 0; controls->calls >= controls->fail_at; ++call) {
    if (multiply_with_failure(controls, call)) ++lost, losing_call = call;
    assert_int_equal(pool_of(C_ACC_MEMORY_DEVICE).live_count, 0);
  }
  assert_true(stand_in_calls() > calls);
  assert_in_range(lost, 1, 3);

  /* The cleanup then fails too, and must not hide the cause. */
  controls->failure = C_ACC_ERROR_DEVICE_LOST;
  assert_true(multiply_with_failure(controls, losing_call));
  assert_non_null(strstr(c_acc_error_message(), "filled with NaN"));
  assert_non_null(strstr(c_acc_error_message(), "injected failure"));
  assert_false(multiply_with_failure(controls, 1));
  OK(c_acc_finalize());
}

int main(int argc, char **argv) {
  const int status = argc > 1 ? choose_backend(argv[1]) : EXIT_FAILURE;
  if (status != 0) return status;
  if (argc > 2) cmocka_set_test_filter(argv[2]);
  const struct CMUnitTest dbm[] = {
      cmocka_unit_test(random_products_match_dbm),
      cmocka_unit_test(old_values_are_not_read_if_beta_is_zero),
      cmocka_unit_test(a_large_matrix_comes_through_whole),
      cmocka_unit_test(what_has_another_meaning_is_handed_back),
      cmocka_unit_test(a_failure_hands_the_product_back),
  };
  return cmocka_run_group_tests(dbm, NULL, NULL) ? EXIT_FAILURE : EXIT_SUCCESS;
}
