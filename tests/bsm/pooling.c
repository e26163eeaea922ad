/* Matrices that change size in every step must not keep the vendor's allocator busy. */
#include "suite.h"
#include "tests/plugin/controls.h"

/* Weakly coupled sites with a small gap. The iterate first fills up, and then changes a little. */
static struct sparse chain(struct sizes sizes) {
  struct sparse h = sparse_band(C_SMM_DOUBLE, sizes, 1, 1);
  sparse_scale(&h, 0.01);
  sparse_keep_triangle(&h, C_BSM_SYMMETRIC);
  for (const struct block *at = h.blocks; at < h.blocks + h.count; ++at)
    for (int i = 0, edge = sizes.of[0]; i < edge && at->row == at->column; ++i)
      h.values[at->offset + i * (edge + 1L)] = i - edge / 2.0 + 0.5;
  return h;
}

TEST(a_second_purification_finds_its_memory_in_the_pool) {
  if (strcmp(chosen_backend(), "test") != 0) SKIP("only the test plugin counts its allocations");
  enum { EDGE = 8, SITES = 600 };
  SCOPED_SIZES struct sizes sizes = sizes_repeat(SIZES(EDGE), SITES);
  SCOPED struct sparse blocks = chain(sizes);
  c_bsm_matrix h = sparse_upload(&blocks, NULL), p = sparse_upload(&blocks, NULL);
  const struct controls *controls = NULL;
  OK(c_acc_device_native(C_ACC_SELECTED, (void **)&controls));
  long allocations[2];
  for (size_t run = 0; run < COUNT_OF(allocations); ++run) {
    const long before = controls->allocations;
    OK(c_bsm_density(h, NULL, (int64_t)EDGE * SITES, p,
                     &(c_bsm_solver){sizeof(c_bsm_solver), .eps = 1e-10}, NULL, NULL));
    allocations[run] = controls->allocations - before;
  }
  assert_true(allocations[0] > 0);
  assert_int_equal(allocations[1], 0);
}

int test_pooling(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(a_second_purification_finds_its_memory_in_the_pool)};
  return cmocka_run_group_tests_name("pooling", tests, NULL, NULL);
}
