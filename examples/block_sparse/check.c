#include "check.h"

#include "../example.h"

/* y += block * x, or transpose(block) * x, for whole vectors. */
static void apply_block(const struct model *model, int row, int column, const double *block,
                        bool is_transposed, const double *x, double *y) {
  for (int j = model->starts[column]; j < model->starts[column + 1]; ++j) {
    for (int i = model->starts[row]; i < model->starts[row + 1]; ++i) {
      if (is_transposed)
        y[j] += *block++ * x[i];
      else
        y[i] += *block++ * x[j];
    }
  }
}

/* Multiplies x by A, or by the transpose of B, into y. */
static void apply_factor(const struct model *model, enum factor factor, const double *x,
                         double *y) {
  const size_t edge = (size_t)model->largest_size;
  double *block = allocate_zeroed(edge * edge, sizeof *block);
  for (int row = 0; row < model->blocks; ++row) {
    for (int column = 0; column < model->blocks; ++column) {
      if (!model_has_block(model, factor, row, column)) continue;
      model_write_block(model, factor, row, column, block);
      apply_block(model, row, column, block, factor == FACTOR_B, x, y);
    }
  }
  free(block);
}

static void apply_matrix(const struct model *model, const struct matrix *matrix, const double *x,
                         double *y) {
  for (int i = 0; i < matrix->rows; ++i)
    for (int j = 0; j < matrix->columns.count; ++j)
      if (matrix_row(matrix, i)[j] != ABSENT)
        apply_block(model, i, matrix->columns.first + j, matrix->values + matrix_row(matrix, i)[j],
                    false, x, y);
}

bool check_product(const struct model *model, const struct matrix *c) {
  const size_t length = (size_t)model->starts[model->blocks];
  double *x = allocate_zeroed(4 * length, sizeof *x);
  double *halfway = x + length, *wanted = halfway + length, *found = wanted + length;
  for (size_t i = 0; i < length; ++i) x[i] = (double)(1 + i * i % 1021);
  apply_factor(model, FACTOR_B, x, halfway);
  apply_factor(model, FACTOR_A, halfway, wanted);
  apply_matrix(model, c, x, found);
  bool is_right = true;
  for (size_t i = 0; i < length; ++i) is_right &= found[i] == wanted[i];
  free(x);
  return is_right;
}
