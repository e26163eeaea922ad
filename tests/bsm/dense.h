/* A small matrix with all its elements, on which the tests do the algebra in plain loops. */
#ifndef TESTS_BSM_DENSE_H
#define TESTS_BSM_DENSE_H

#include "sparse.h"

/* The sizes are borrowed. */
struct dense {
  struct sizes rows, columns;
  int height, width;
  double complex *values; /* column-major */
  bool *is_present;       /* for each block, likewise */
};

#define DENSE_AT(matrix, i, j) (matrix)->values[(j) * (matrix)->height + (i)]
#define DENSE_HAS(matrix, row, column) (matrix)->is_present[(column) * (matrix)->rows.count + (row)]

struct dense dense_empty(struct sizes rows, struct sizes columns);
void dense_destroy(struct dense *matrix);
#define SCOPED_DENSE __attribute__((cleanup(dense_destroy)))

/* op(matrix), with both triangles. */
struct dense dense_of(const struct sparse *matrix, c_bsm_operation operation);

/* It has the blocks that overlap one of the matrix's. */
struct dense dense_reblocked(const struct dense *matrix, struct sizes rows, struct sizes columns);

/* Adds factor * term, and its blocks, unless the factor is 0. */
void dense_add(struct dense *sum, double complex factor, const struct dense *term);

/* The blocks that a matrix with that symmetry would store, from the upper triangle's elements, and
 * without those whose norm is below eps. */
struct sparse dense_stored(const struct dense *matrix, c_smm_type type, c_bsm_symmetry symmetry,
                           double eps);

#endif
