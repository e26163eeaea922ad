/* A block-sparse matrix in host memory, and a whole product of such matrices. These need none of
 * the program's other parts, so that tests can use them too. */
#ifndef TUNE_BLOCK_MATRIX_H
#define TUNE_BLOCK_MATRIX_H

#include "c_bsm.h"
#include "common/hash.h"
#include "common/type.h"

struct block_matrix {
  c_smm_type type;
  int32_t block_rows, block_columns;
  int32_t *row_sizes, *column_sizes;
  int64_t *row_starts; /* compressed rows, with ascending columns */
  int32_t *columns;
  int64_t *offsets; /* of each column-major block in `values`, and of the end */
  void *values;
  bool is_symmetric; /* it has only the blocks on and above the diagonal */
};

/* C = alpha * op(A) * op(B) + beta * C */
struct whole_product {
  struct block_matrix a, b, c;
  bool is_square; /* B is A, and `b` is unused */
  bool is_a_transposed, is_b_transposed, keeps_pattern;
  double alpha, beta, eps;
  int64_t recorded_flops; /* in real arithmetic; negative if none were recorded */
};

/* A matrix is made in three steps, with the caller's part after each: it fills in the sizes and the
 * row starts, then the columns, and then the values. A step returns false if memory is short, and
 * the matrix must be freed even then. */
bool block_matrix_allocate_rows(struct block_matrix *matrix, c_smm_type type, int32_t block_rows,
                                int32_t block_columns);
bool block_matrix_allocate_columns(struct block_matrix *matrix);
bool block_matrix_allocate_values(struct block_matrix *matrix);

/* Gives one block random values with this Frobenius norm. They depend only on the seed. */
void block_matrix_fill(const struct block_matrix *matrix, int64_t block, uint64_t seed,
                       double norm);

/* Makes a square matrix symmetric, with the elements that it has on and above the diagonal. */
void block_matrix_keep_triangle(struct block_matrix *matrix);

double block_matrix_squared_norm(const struct block_matrix *matrix, int64_t block);
double block_matrix_sum_of_squares(const struct block_matrix *matrix);

void block_matrix_free(const struct block_matrix *matrix);
void whole_product_free(const struct whole_product *product);

/* Whether the machine has that much memory at all. */
bool fits_in_memory(double bytes);

static inline int64_t block_matrix_count(const struct block_matrix *matrix) {
  return matrix->row_starts[matrix->block_rows];
}

static inline int64_t block_matrix_elements(const struct block_matrix *matrix) {
  return matrix->offsets[block_matrix_count(matrix)];
}

static inline const struct block_matrix *whole_product_b(const struct whole_product *product) {
  return product->is_square ? &product->a : &product->b;
}

/* SplitMix64: uniform in [0, 1). */
static inline double random_next(uint64_t *state) {
  const uint64_t bits = hash_mix(*state);
  *state += HASH_STEP;
  return hash_to_fraction(bits);
}

#endif
