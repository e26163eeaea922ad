#include "dense.h"

#include <math.h>

static int start_of(struct sizes sizes, int block) {
  int start = 0;
  for (int i = 0; i < block; ++i) start += sizes.of[i];
  return start;
}

static int block_of(struct sizes sizes, int element) {
  int block = 0;
  while (element >= sizes.of[block]) element -= sizes.of[block++];
  return block;
}

struct dense dense_empty(struct sizes rows, struct sizes columns) {
  const int height = start_of(rows, rows.count), width = start_of(columns, columns.count);
  return (struct dense){rows,
                        columns,
                        height,
                        width,
                        new_array(height * width, sizeof(double complex)),
                        new_array(rows.count * columns.count, sizeof(bool))};
}

void dense_destroy(struct dense *matrix) {
  free(matrix->values);
  free(matrix->is_present);
}

static double complex conjugated_if(bool conjugates, double complex value) {
  return conjugates ? conj(value) : value;
}

static void put_block(struct dense *to, const struct sparse *from, struct block block,
                      bool transposes, bool conjugates) {
  const int m = from->rows.of[block.row], n = from->columns.of[block.column];
  const int top = start_of(from->rows, block.row), left = start_of(from->columns, block.column);
  *(transposes ? &DENSE_HAS(to, block.column, block.row)
               : &DENSE_HAS(to, block.row, block.column)) = true;
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < m; ++i)
      *(transposes ? &DENSE_AT(to, left + j, top + i) : &DENSE_AT(to, top + i, left + j)) =
          conjugated_if(conjugates, from->values[block.offset + j * m + i]);
}

struct dense dense_of(const struct sparse *matrix, c_bsm_operation operation) {
  const bool transposes = operation != C_BSM_NONE;
  const bool conjugates = operation == C_BSM_CONJUGATE_TRANSPOSE;
  struct dense full = transposes ? dense_empty(matrix->columns, matrix->rows)
                                 : dense_empty(matrix->rows, matrix->columns);
  for (const struct block *block = matrix->blocks; block < matrix->blocks + matrix->count;
       ++block) {
    put_block(&full, matrix, *block, transposes, conjugates);
    if (matrix->symmetry != C_BSM_GENERAL && block->row != block->column)
      put_block(&full, matrix, *block, !transposes,
                conjugates != (matrix->symmetry == C_BSM_HERMITIAN));
  }
  return full;
}

struct dense dense_reblocked(const struct dense *matrix, struct sizes rows, struct sizes columns) {
  struct dense made = dense_empty(rows, columns);
  for (int j = 0; j < made.width; ++j) {
    for (int i = 0; i < made.height; ++i) {
      DENSE_AT(&made, i, j) = DENSE_AT(matrix, i, j);
      DENSE_HAS(&made, block_of(rows, i), block_of(columns, j)) |=
          DENSE_HAS(matrix, block_of(matrix->rows, i), block_of(matrix->columns, j));
    }
  }
  return made;
}

void dense_add(struct dense *sum, double complex factor, const struct dense *term) {
  if (factor == 0) return;
  for (int i = 0; i < sum->height * sum->width; ++i) sum->values[i] += factor * term->values[i];
  for (int i = 0; i < sum->rows.count * sum->columns.count; ++i)
    sum->is_present[i] |= term->is_present[i];
}

static double complex seen_as(const struct dense *matrix, c_bsm_symmetry symmetry, int i, int j) {
  if (symmetry == C_BSM_GENERAL || i < j) return DENSE_AT(matrix, i, j);
  if (symmetry == C_BSM_SYMMETRIC) return DENSE_AT(matrix, j, i);
  return i == j ? creal(DENSE_AT(matrix, i, i)) : conj(DENSE_AT(matrix, j, i));
}

struct sparse dense_stored(const struct dense *matrix, c_smm_type type, c_bsm_symmetry symmetry,
                           double eps) {
  struct sparse stored = sparse_empty(type, matrix->rows, matrix->columns);
  stored.symmetry = symmetry;
  for (int row = 0; row < matrix->rows.count; ++row) {
    for (int column = symmetry ? row : 0; column < matrix->columns.count; ++column) {
      if (!DENSE_HAS(matrix, row, column)) continue;
      const int m = matrix->rows.of[row], n = matrix->columns.of[column];
      const int top = start_of(matrix->rows, row), left = start_of(matrix->columns, column);
      double complex *values = sparse_add(&stored, row, column);
      for (int i = 0; i < m * n; ++i)
        values[i] = seen_as(matrix, symmetry, top + i % m, left + i / m);
      if (!(block_norm(&stored, stored.count - 1) < eps)) continue;
      --stored.count;
      stored.elements -= m * n;
    }
  }
  return stored;
}
