#include "insulator.h"

#include <stdio.h>

enum { LEVELS = 23, OCCUPIED = 4, ELEMENTS = LEVELS * LEVELS };

#define COUPLING 0.6

static double level(int index) {
  if (index < OCCUPIED) return -1 + 0.5 * index / (OCCUPIED - 1);
  return 0.5 + 1.5 * (index - OCCUPIED) / (LEVELS - OCCUPIED - 1);
}

/* The liquid's block has the norm 10^(-3 d), and so tells the distance. */
static void make_block(const struct block_matrix *liquid, int64_t from, bool is_diagonal,
                       int64_t to) {
  double *values = liquid->values, *made = values + to * ELEMENTS;
  const double norm = sqrt(block_matrix_squared_norm(liquid, from));
  const double factor = is_diagonal ? 0 : COUPLING * pow(norm, 0.25) / norm;
  for (int i = 0; i < ELEMENTS; ++i) made[i] = factor * values[from * ELEMENTS + i];
  for (int i = 0; is_diagonal && i < LEVELS; ++i) made[i * LEVELS + i] = level(i);
}

/* All blocks have one size, so the offsets stay right while the blocks move to the front. */
static void keep_upper_triangle(const struct block_matrix *matrix) {
  int64_t kept = 0, block = 0;
  for (int32_t row = 0; row < matrix->block_rows; ++row) {
    for (; block < matrix->row_starts[row + 1]; ++block) {
      if (matrix->columns[block] < row) continue;
      make_block(matrix, block, matrix->columns[block] == row, kept);
      matrix->columns[kept++] = matrix->columns[block];
    }
    matrix->row_starts[row + 1] = kept;
  }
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

  keep_upper_triangle(&model->hamiltonian);
  const int64_t sites = model->hamiltonian.block_rows;
  model->electrons = sites * 2 * OCCUPIED;
  for (int i = 0; i < OCCUPIED; ++i) model->uncoupled_energy += 2 * (double)sites * level(i);
  return NULL;
}
