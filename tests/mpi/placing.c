/* How blocks come to their ranks and leave them: set, take, read and write. */
#include "groups.h"
#include "tests/bsm/scratch.h"

static struct sparse sample(c_bsm_symmetry symmetry) {
  static const int32_t sizes[] = {2, 3, 0, 1, 4, 2, 2, 1, 3, 5, 1, 2};
  const struct sizes both = {COUNT_OF(sizes), sizes};
  struct sparse blocks = sparse_random(C_SMM_DOUBLE, both, both, 60, 1);
  if (symmetry) sparse_keep_triangle(&blocks, symmetry);
  return blocks;
}

static int taker(int32_t row, int32_t column, void *count) {
  return (row * 5 + column) % (*(int *)count + 1) - 1;
}

static struct sparse share_of(const struct sparse *all, c_bsm_ranks_info ranks) {
  struct sparse share = sparse_empty(all->type, all->rows, all->columns);
  share.symmetry = all->symmetry;
  for (const struct block *at = all->blocks; at < all->blocks + all->count; ++at) {
    if (taker(at->row, at->column, &ranks.count) != ranks.rank) continue;
    double complex *values = sparse_add(&share, at->row, at->column);
    for (int64_t i = 0; i < block_elements(all, at - all->blocks); ++i)
      values[i] = all->values[at->offset + i];
  }
  return share;
}

TEST(a_block_that_several_ranks_give_is_summed) {
  const c_bsm_ranks_info ranks = tested_ranks_info();
  c_bsm_matrix matrix = new_matrix(C_SMM_DOUBLE, SIZES(1, 1), SIZES(1, 1));
  const int32_t one = 1;
  const double value = ranks.rank + 1;
  OK(c_bsm_set(matrix,
               &(c_bsm_input){sizeof(c_bsm_input), 1, .rows = &one, .columns = &one,
                              .values = &value, .elements = 1},
               NULL));
  const int sum = ranks.count * (ranks.count + 1) / 2;
  expect_elements(matrix, 2, 2, (double complex[]){0, 0, 0, sum});
}

TEST(any_rank_takes_any_block) {
  c_bsm_ranks_info ranks = tested_ranks_info();
  for (c_bsm_symmetry symmetry = 0; symmetry <= C_BSM_SYMMETRIC; ++symmetry) {
    SCOPED struct sparse all = sample(symmetry);
    SCOPED struct sparse share = share_of(&all, ranks);
    c_bsm_matrix matrix = sparse_upload(&all, NULL);
    c_bsm_selection selection = {sizeof selection, taker, .context = &ranks.count};
    HOLDS(taken_from(matrix, &selection, NULL), &share);

    /* The list has absent blocks, each block twice, and counts from 1. */
    int32_t rows[2 * 12 * 12], columns[COUNT_OF(rows)];
    selection =
        (c_bsm_selection){sizeof selection, .rows = rows, .columns = columns, .index_base = 1};
    for (int at = COUNT_OF(rows) - 1; at >= 0; --at) {
      const int row = at / 12 % 12, column = at % 12;
      if (taker(row, column, &ranks.count) != ranks.rank || (symmetry && row > column)) continue;
      rows[selection.count] = row + 1;
      columns[selection.count++] = column + 1;
    }
    HOLDS(taken_from(matrix, &selection, NULL), &share);
    HOLDS(taken_from(matrix, ranks.rank ? &selection : NULL, NULL), ranks.rank ? &share : &all);
  }
}

TEST(ranks_share_the_blocks_evenly) {
  SCOPED_SIZES struct sizes sizes = sizes_repeat(SIZES(2), 2000);
  SCOPED struct sparse band = sparse_band(C_SMM_DOUBLE, sizes, 3, 1);
  const c_bsm_info info = info_of(sparse_upload(&band, NULL));
  assert_int_equal(info.all_blocks, band.count);
  assert_in_range(info.blocks * tested_ranks_info().count, band.count * 9 / 10,
                  band.count * 11 / 10);
}

/* Each rank is in a folder of its own, so only the first one can find the file. */
TEST(the_first_rank_writes_and_reads_a_file) {
  for (c_bsm_symmetry symmetry = 0; symmetry <= C_BSM_SYMMETRIC; ++symmetry) {
    SCOPED struct sparse all = sample(symmetry);
    c_bsm_matrix matrix = sparse_upload(&all, NULL);
    OK(c_bsm_write(matrix, "matrix.mtx", NULL));
    c_bsm_matrix back = read_path("matrix.mtx");
    assert_true(info_of(back).ranks == tested_ranks && info_of(back).symmetry == symmetry);
    SCOPED_DENSE struct dense wanted = dense_of(&all, C_BSM_NONE), found = elements_of(back);
    assert_memory_equal(found.values, wanted.values,
                        (size_t)(wanted.height * wanted.width) * sizeof *wanted.values);
    REFUSED(c_bsm_write(matrix, "absent/matrix.mtx", NULL), C_ACC_ERROR_FILE, "cannot write");
  }
  UNREADABLE("absent.mtx", "absent.mtx");
}

int test_placing(void) {
  const struct CMUnitTest tests[] = {
      WITH_BSM(a_block_that_several_ranks_give_is_summed), WITH_BSM(any_rank_takes_any_block),
      WITH_BSM(ranks_share_the_blocks_evenly), IN_SCRATCH(the_first_rank_writes_and_reads_a_file)};
  return cmocka_run_group_tests_name("placing", tests, NULL, NULL);
}
