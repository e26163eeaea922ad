#include "spectral.h"

static const int32_t sizes[] = {5, 1, 0, 7, 5, 6}, starts[] = {0, 5, 6, 6, 13, 18};
enum { BLOCK_ROWS = COUNT_OF(sizes), REFLECTIONS = 8 };

struct square square_between(const struct square *outer, const struct square *inner) {
  struct square half = {0}, whole = {0};
  for (int i = 0; i < SQUARE_ROWS; ++i)
    for (int k = 0; k < SQUARE_ROWS; ++k)
      for (int j = 0; j < SQUARE_ROWS; ++j) half.at[i][j] += outer->at[i][k] * inner->at[k][j];
  for (int i = 0; i < SQUARE_ROWS; ++i)
    for (int k = 0; k < SQUARE_ROWS; ++k)
      for (int j = 0; j < SQUARE_ROWS; ++j) whole.at[i][j] += half.at[i][k] * outer->at[k][j];
  return whole;
}

static struct square random_reflection(c_smm_type type, uint64_t *random) {
  double complex normal[SQUARE_ROWS];
  double length = 0;
  for (int i = 0; i < SQUARE_ROWS; ++i) {
    normal[i] = random_value(type, false, random);
    length = hypot(length, cabs(normal[i]));
  }
  struct square reflection;
  for (int i = 0; i < SQUARE_ROWS; ++i)
    for (int j = 0; j < SQUARE_ROWS; ++j)
      reflection.at[i][j] = (i == j) - 2 * normal[i] * conj(normal[j]) / (length * length);
  return reflection;
}

struct square square_with_eigenvalues(c_smm_type type, const double *eigenvalues, uint64_t seed) {
  struct square square = {0};
  for (int i = 0; i < SQUARE_ROWS; ++i) square.at[i][i] = eigenvalues[i];
  for (int i = 0; i < REFLECTIONS; ++i) {
    const struct square reflection = random_reflection(type, &seed);
    square = square_between(&reflection, &square);
  }
  return square;
}

c_bsm_matrix square_upload(const struct square *square, c_smm_type type, c_bsm_symmetry symmetry) {
  const struct sizes both = {BLOCK_ROWS, sizes};
  SCOPED struct sparse blocks = sparse_empty(type, both, both);
  blocks.symmetry = symmetry;
  for (int32_t row = 0; row < BLOCK_ROWS; ++row)
    for (int32_t column = symmetry == C_BSM_GENERAL ? 0 : row; column < BLOCK_ROWS; ++column) {
      double complex *values = sparse_add(&blocks, row, column);
      for (int j = 0; j < sizes[column]; ++j)
        for (int i = 0; i < sizes[row]; ++i)
          *values++ = square->at[starts[row] + i][starts[column] + j];
    }
  return sparse_upload(&blocks, NULL);
}

void expect_square(c_bsm_matrix matrix, const struct square *wanted, double tolerance) {
  SCOPED struct sparse blocks = sparse_download(matrix, NULL);
  struct square found = {0};
  for (const struct block *block = blocks.blocks; block < blocks.blocks + blocks.count; ++block) {
    const double complex *values = blocks.values + block->offset;
    for (int j = 0; j < sizes[block->column]; ++j)
      for (int i = 0; i < sizes[block->row]; ++i)
        found.at[starts[block->row] + i][starts[block->column] + j] = *values++;
  }
  double largest = 0;
  for (int i = 0; i < SQUARE_ROWS; ++i)
    for (int j = 0; j < SQUARE_ROWS; ++j) largest = fmax(largest, cabs(wanted->at[i][j]));
  const bool is_whole = info_of(matrix).symmetry == C_BSM_GENERAL;
  for (int i = 0; i < SQUARE_ROWS; ++i)
    for (int j = is_whole ? 0 : i; j < SQUARE_ROWS; ++j) {
      const double error = cabs(found.at[i][j] - wanted->at[i][j]);
      if (!(error <= tolerance * largest))
        fail_msg("element (%d, %d) is off by %g, and the largest is %g", i, j, error, largest);
    }
}
