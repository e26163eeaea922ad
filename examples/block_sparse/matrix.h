/* Some block columns of a block-sparse matrix, on the host. */
#ifndef MATRIX_H
#define MATRIX_H

#include "model.h"

enum { ABSENT = -1 };

struct matrix {
  int rows;
  struct range columns;
  int32_t elements;
  int32_t *offsets; /* of each block in `values`, or ABSENT; row by row */
  double *values;   /* packed, column-major blocks; pinned, so that their copies do not block */
};

/* Creates a matrix with no blocks, and no memory for any. */
struct matrix matrix_create(int rows, struct range columns);
void matrix_reserve(struct matrix *matrix, size_t elements);

/* Removes all blocks, but keeps their memory for reuse. */
void matrix_clear(struct matrix *matrix);

struct matrix matrix_from_model(const struct model *model, enum factor factor,
                                struct range columns);

/* It may be called while copies of the values are still in progress. */
void matrix_destroy(struct matrix *matrix);

/* The offsets of a row. Its columns count from columns.first. */
static inline int32_t *matrix_row(const struct matrix *matrix, int row) {
  return matrix->offsets + row * matrix->columns.count;
}

/* The offset that a block has, or would get if it were added now. */
static inline int32_t matrix_place_of(const struct matrix *matrix, int row, int column) {
  const int32_t offset = matrix_row(matrix, row)[column];
  return offset == ABSENT ? matrix->elements : offset;
}

/* Does nothing if the block is present. */
void matrix_add_block(struct matrix *matrix, const struct model *model, int row, int column);

#endif
