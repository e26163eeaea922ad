/* The benchmark's matrices, against the results on which DBM, DBCSR and a plain loop agree. */
#include "suite.h"
#include "tune/workloads/liquid.h"

#include <math.h>

static void expect_near(const char *what, double found, double wanted, double share) {
  if (!(fabs(found - wanted) <= share * wanted))
    fail_msg("%s: %.13g, but should be %.13g", what, found, wanted);
}

/* A block on the very threshold may fall either way, so the counts have some room too. */
static void check_liquid(const char *text, double blocks, double flops, double sum_of_squares) {
  struct liquid liquid;
  struct whole_product whole = {0};
  assert_null(liquid_parse(text, C_SMM_DOUBLE, &liquid));
  assert_true(liquid_make(&liquid, &whole));
  const struct sizes sizes = {whole.a.block_rows, whole.a.row_sizes};
  c_bsm_matrix a = new_matrix(C_SMM_DOUBLE, sizes, sizes),
               c = new_matrix(C_SMM_DOUBLE, sizes, sizes);
  const c_bsm_input input = {sizeof input,
                             block_matrix_count(&whole.a),
                             whole.a.row_starts,
                             .columns = whole.a.columns,
                             .values = whole.a.values,
                             .elements = block_matrix_elements(&whole.a)};
  OK(c_bsm_set(a, tested_ranks_info().rank ? &(c_bsm_input){.size = sizeof input} : &input, NULL));
  const c_bsm_product product = {sizeof product, .a = a, .b = a, .c = c, .eps = whole.eps};
  whole_product_free(&whole);

  c_bsm_report report = {.size = sizeof report};
  OK(c_bsm_multiply(&product, &report, NULL));
  SCOPED struct sparse result = sparse_download(c, NULL);
  double sum = 0;
  for (int64_t i = 0; i < result.count; ++i) sum += pow(block_norm(&result, i), 2);
  expect_near("blocks", (double)result.count, blocks, 1e-5);
  expect_near("flops", (double)report.flops, flops, 1e-5);
  expect_near("sum of squares", sum, sum_of_squares, 1e-9);
}

TEST(water_by_molecules) { check_liquid("23:5:2", 3243, 706464688, 5.503796170222e+00); }

TEST(water_by_atoms) { check_liquid("13,5,5:5:2.2", 49874, 1747181200, 5.382408022270e+02); }

TEST(a_minimal_basis) { check_liquid("6:10:2.5", 59173, 430814592, 1.704180198245e+02); }

int test_liquids(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(water_by_molecules), WITH_BSM(water_by_atoms),
                                     WITH_BSM(a_minimal_basis)};
  return cmocka_run_group_tests_name("liquids", tests, NULL, NULL);
}
