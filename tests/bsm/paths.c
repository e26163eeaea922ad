/* A small product for each of the ways that a device has of computing one. They are few and small
 * enough for a simulator that checks every access. */
#include "suite.h"

#include <math.h>

#define MIXED SIZES(5, 13, 5)

/* Checks a product with a filter that must skip some products, and drop some blocks but not all. */
static void check_filtered(struct product product) {
  struct tally tally;
  product.eps = unambiguous_eps(&product);
  assert_true(product_is_right(&product, &tally));
  SCOPED struct sparse result = plain_multiply(&product, NULL);
  assert_true(tally.skipped > 0 && tally.dropped > 0 && result.count > 0);
}

/* Makes the blocks of every third row, and every fifth block, much smaller than the others. */
static void shrink_some_blocks(struct sparse *matrix) {
  for (int64_t i = 0; i < matrix->count; ++i) {
    const double factor = (matrix->blocks[i].row % 3 ? 1 : 0x1p-5) * (i % 5 ? 1 : 0x1p-10);
    for (int64_t at = 0; at < block_elements(matrix, i); ++at)
      matrix->values[matrix->blocks[i].offset + at] *= factor;
  }
}

static void check_with_and_without_old_c(struct sizes sizes, int percent, uint64_t workspace) {
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, sizes, sizes, percent, 1),
                       b = sparse_random(C_SMM_DOUBLE, sizes, sizes, percent, 2),
                       c = sparse_random(C_SMM_DOUBLE, sizes, sizes, 40, 3);
  CHECK_PRODUCT(&a, &b, &c, C_BSM_TRANSPOSE, .alpha = 2, .keeps_pattern = true,
                .workspace_bytes = workspace, .quantum = 1);
  shrink_some_blocks(&a);
  shrink_some_blocks(&c);
  check_filtered((struct product){&a, &b, &c, .alpha = 1, .beta = -1, .eps = 30,
                                  .workspace_bytes = workspace});
}

TEST(nearly_full_operands_are_planned_without_counting) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(MIXED, 6);
  check_with_and_without_old_c(sizes, 85, 0);
}

TEST(sparse_operands_are_planned_in_several_batches) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(MIXED, 15);
  check_with_and_without_old_c(sizes, 20, 1);
}

TEST(large_blocks_are_cut_into_pieces) {
  check_with_and_without_old_c(SIZES(5, 13, 70, 5, 5), 40, 1);
}

/* That takes more than 64 block rows, with four blocks each. A triangle takes all the steps of a
 * general matrix, and some more. */
TEST(an_order_is_found) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(5), 65);
  SCOPED struct sparse a = sparse_ring(C_SMM_DOUBLE, sizes, C_BSM_SYMMETRIC);
  CHECK_PRODUCT(&a, &a, &a, .alpha = 1, .beta = 2, .quantum = 1);
}

/* C is one tile, so on a device with several compute units its k is cut. The absent blocks
 * mask some products, and the NaN must not pass through those. */
TEST(a_long_k_is_cut_into_slabs) {
  SCOPED_SIZES const struct sizes inner = sizes_repeat(MIXED, 60);
  const struct sizes outer = MIXED;
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, outer, inner, 60, 1),
                       b = sparse_random(C_SMM_DOUBLE, inner, outer, 60, 2),
                       c = sparse_random(C_SMM_DOUBLE, outer, outer, 60, 3);
  CHECK_PRODUCT(&a, &b, &c, .alpha = 1, .quantum = 1);
  for (int64_t i = 0; i < a.count; i += 16) a.values[a.blocks[i].offset + i % 5] = NAN;
  CHECK_PRODUCT(&a, &b, &c, .alpha = 1, .beta = 1, .quantum = 1);
}

/* C is two tiles, which share a block. Only the sum of all slabs tells whether it is dropped. */
TEST(slabs_are_summed_before_the_filter) {
  SCOPED_SIZES const struct sizes inner = sizes_repeat(MIXED, 60);
  const struct sizes rows = SIZES(5, 5, 5, 5, 70, 5, 5), columns = SIZES(5, 13);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, rows, inner, 50, 1),
                       b = sparse_random(C_SMM_DOUBLE, inner, columns, 70, 2),
                       c = sparse_empty(C_SMM_DOUBLE, rows, columns);
  shrink_some_blocks(&a);
  check_filtered((struct product){&a, &b, &c, .alpha = 1, .eps = 30, .workspace_bytes = 1});
}

/* On tensor cores a warp holds a whole block of this size, and applies the filter itself. The norms
 * of the operands cannot tell which blocks fall below eps. */
TEST(whole_blocks_are_filtered_where_they_are_computed) {
  SCOPED_SIZES const struct sizes outer = sizes_repeat(SIZES(23), 5);
  const struct sizes inner = SIZES(23, 23);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, outer, inner, 80, 1),
                       b = sparse_random(C_SMM_DOUBLE, inner, outer, 80, 2),
                       c = sparse_empty(C_SMM_DOUBLE, outer, outer);
  shrink_some_blocks(&a);
  check_filtered((struct product){&a, &b, &c, .alpha = 0.5, .eps = 30});
}

/* On sm_90, the real and the imaginary part of one fragment of these blocks share an instruction.
 */
TEST(whole_complex_blocks_are_right) {
  const struct sizes sizes = SIZES(23, 23);
  SCOPED struct sparse a = sparse_random(C_SMM_COMPLEX_DOUBLE, sizes, sizes, 100, 1);
  CHECK_PRODUCT(&a, &a, &a, .alpha = 1, .quantum = 1);
}

static void check_triangle(c_smm_type type, c_bsm_symmetry symmetry, struct sizes sizes,
                           int percent, uint64_t workspace) {
  SCOPED struct sparse a = sparse_random(type, sizes, sizes, percent, 1),
                       c = sparse_random(type, sizes, sizes, 50, 3);
  sparse_keep_triangle(&a, symmetry);
  sparse_keep_triangle(&c, symmetry);
  CHECK_PRODUCT(&a, &a, &c, .alpha = 2, .beta = -1, .workspace_bytes = workspace, .quantum = 1);
}

TEST(nearly_full_triangles_are_planned_without_counting) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(MIXED, 6);
  check_triangle(C_SMM_DOUBLE, C_BSM_SYMMETRIC, sizes, 85, 0);
  check_triangle(C_SMM_COMPLEX_DOUBLE, C_BSM_HERMITIAN, SIZES(23, 23), 100, 0);
}

TEST(triangles_are_cut_into_pieces_and_batches) {
  check_triangle(C_SMM_DOUBLE, C_BSM_SYMMETRIC, SIZES(5, 13, 70, 5, 5), 40, 1);
}

TEST(the_slabs_of_a_triangle_are_summed) {
  SCOPED_SIZES const struct sizes inner = sizes_repeat(MIXED, 60);
  const struct sizes outer = MIXED;
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, outer, inner, 60, 1),
                       c = sparse_random(C_SMM_DOUBLE, outer, outer, 60, 3);
  sparse_keep_triangle(&c, C_BSM_SYMMETRIC);
  CHECK_PRODUCT(&a, &a, &c, C_BSM_NONE, C_BSM_TRANSPOSE, .alpha = 1, .beta = 1, .quantum = 1);
}

int test_paths(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(nearly_full_operands_are_planned_without_counting),
                                     WITH_BSM(sparse_operands_are_planned_in_several_batches),
                                     WITH_BSM(large_blocks_are_cut_into_pieces),
                                     WITH_BSM(an_order_is_found),
                                     WITH_BSM(whole_complex_blocks_are_right),
                                     WITH_BSM(a_long_k_is_cut_into_slabs),
                                     WITH_BSM(slabs_are_summed_before_the_filter),
                                     WITH_BSM(whole_blocks_are_filtered_where_they_are_computed),
                                     WITH_BSM(nearly_full_triangles_are_planned_without_counting),
                                     WITH_BSM(triangles_are_cut_into_pieces_and_batches),
                                     WITH_BSM(the_slabs_of_a_triangle_are_summed)};
  return cmocka_run_group_tests_name("paths", tests, NULL, NULL);
}
