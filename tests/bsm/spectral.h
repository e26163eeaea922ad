/* Small dense Hermitian matrices with chosen eigenvalues, so that any function of them is known. */
#ifndef TESTS_BSM_SPECTRAL_H
#define TESTS_BSM_SPECTRAL_H

#include "sparse.h"

enum { SQUARE_ROWS = 24 };

struct square {
  double complex at[SQUARE_ROWS][SQUARE_ROWS];
};

/* The eigenvectors depend only on the seed, and on whether the type is complex. */
struct square square_with_eigenvalues(c_smm_type type, const double *eigenvalues, uint64_t seed);

/* outer * inner * outer */
struct square square_between(const struct square *outer, const struct square *inner);

/* Its blocks have mixed sizes, one of them 0. */
c_bsm_matrix square_upload(const struct square *square, c_smm_type type, c_bsm_symmetry symmetry);

/* Fails unless each stored element is within `tolerance` times the largest wanted one. */
void expect_square(c_bsm_matrix matrix, const struct square *wanted, double tolerance);

#endif
