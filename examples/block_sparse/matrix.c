#include "matrix.h"

#include "../example.h"

struct matrix matrix_create(int rows, struct range columns) {
  const size_t blocks = (size_t)rows * (size_t)columns.count;
  struct matrix matrix = {rows, columns,
                          .offsets = allocate_zeroed(blocks ? blocks : 1, sizeof(int32_t))};
  matrix_clear(&matrix);
  return matrix;
}

void matrix_clear(struct matrix *matrix) {
  for (int i = 0; i < matrix->rows * matrix->columns.count; ++i) matrix->offsets[i] = ABSENT;
  matrix->elements = 0;
}

void matrix_reserve(struct matrix *matrix, size_t elements) {
  must(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, elements * sizeof(double), NULL,
                             (void **)&matrix->values));
}

struct matrix matrix_from_model(const struct model *model, enum factor factor,
                                struct range columns) {
  struct matrix matrix = matrix_create(model->blocks, columns);
  for (int i = 0; i < matrix.rows; ++i)
    for (int j = 0; j < columns.count; ++j)
      if (model_has_block(model, factor, i, columns.first + j))
        matrix_add_block(&matrix, model, i, j);
  matrix_reserve(&matrix, (size_t)matrix.elements);
  for (int i = 0; i < matrix.rows; ++i)
    for (int j = 0; j < columns.count; ++j)
      if (matrix_row(&matrix, i)[j] != ABSENT)
        model_write_block(model, factor, i, columns.first + j,
                          matrix.values + matrix_row(&matrix, i)[j]);
  return matrix;
}

void matrix_destroy(struct matrix *matrix) {
  /* The pool does not reuse the memory until all streams are done with it. */
  must(c_acc_memory_free(matrix->values, NULL));
  free(matrix->offsets);
}

void matrix_add_block(struct matrix *matrix, const struct model *model, int row, int column) {
  if (matrix_row(matrix, row)[column] != ABSENT) return;
  matrix_row(matrix, row)[column] = matrix->elements;
  matrix->elements += model->sizes[row] * model->sizes[matrix->columns.first + column];
}
