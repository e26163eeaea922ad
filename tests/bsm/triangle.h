/* Symmetric and Hermitian matrices in host memory. */
#ifndef TESTS_BSM_TRIANGLE_H
#define TESTS_BSM_TRIANGLE_H

#include "sparse.h"

/* The operation that leaves a matrix of that symmetry as it is. */
static inline c_bsm_operation mirroring_of(c_bsm_symmetry symmetry) {
  return symmetry == C_BSM_HERMITIAN ? C_BSM_CONJUGATE_TRANSPOSE : C_BSM_TRANSPOSE;
}

/* Turns a square matrix into one of that symmetry, with the same elements above the diagonal. */
void sparse_keep_triangle(struct sparse *matrix, c_bsm_symmetry symmetry);

/* A triangle of small integers. Its rows form a ring, in which each has four neighbours that are
 * far away in the numbering. With 65 rows it gets an order, in which many blocks change sides. */
struct sparse sparse_ring(c_smm_type type, struct sizes sizes, c_bsm_symmetry symmetry);

/* The general matrix with the same elements. */
struct sparse sparse_unfold(const struct sparse *matrix);

/* Whether each block of the triangle, or else its mirror image, is that of the general matrix
 * `wanted`. A diagonal block must have the upper half of wanted's, and the symmetry exactly. Prints
 * the first difference. It changes the diagonal blocks of `wanted`. */
bool triangle_matches(const struct sparse *found, struct sparse *wanted);

#endif
