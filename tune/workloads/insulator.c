#include "insulator.h"

#include <stdio.h>

enum { LEVELS = 23, OCCUPIED = 4, ELEMENTS = LEVELS * LEVELS };

#define COUPLING 0.6

static double level(int index) {
  if (index < OCCUPIED) return -1 + 0.5 * index / (OCCUPIED - 1);
  return 0.5 + 1.5 * (index - OCCUPIED) / (LEVELS - OCCUPIED - 1);
}

/* Turns a block of the liquid into one of the Hamiltonian. Its norm is 10^(-3 d), and so tells the
 * distance d. */
static void make_block(const struct block_matrix *matrix, int64_t block, bool is_diagonal) {
  double *values = (double *)matrix->values + matrix->offsets[block];
  const double norm = sqrt(block_matrix_squared_norm(matrix, block));
  const double factor = is_diagonal ? 0 : COUPLING * pow(norm, 0.25) / norm;
  for (int i = 0; i < ELEMENTS; ++i) values[i] *= factor;
  for (int i = 0; is_diagonal && i < LEVELS; ++i) values[i * LEVELS + i] = level(i);
}

const char *insulator_make(int edge, struct insulator *model) {
  *model = (struct insulator){0};
  char text[32];
  struct liquid liquid;
  snprintf(text, sizeof text, "%d:%d:2", LEVELS, edge);
  const char *fault = liquid_parse(text, C_SMM_DOUBLE, &liquid);
  if (fault) return fault;
  struct whole_product product;
  const bool is_made = liquid_make(&liquid, &product);
  model->hamiltonian = product.a;
  block_matrix_free(&product.c);
  if (!is_made) return "there is not enough host memory";

  struct block_matrix *matrix = &model->hamiltonian;
  block_matrix_keep_triangle(matrix);
  for (int32_t row = 0; row < matrix->block_rows; ++row)
    for (int64_t block = matrix->row_starts[row]; block < matrix->row_starts[row + 1]; ++block)
      make_block(matrix, block, matrix->columns[block] == row);
  const int64_t sites = matrix->block_rows;
  model->electrons = sites * 2 * OCCUPIED;
  for (int i = 0; i < OCCUPIED; ++i) model->uncoupled_energy += 2 * (double)sites * level(i);
  return NULL;
}
