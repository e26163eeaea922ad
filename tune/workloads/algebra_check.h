/* Checks the algebra's results in plain loops. These die with a message that names the operation.
 */
#ifndef TUNE_ALGEBRA_CHECK_H
#define TUNE_ALGEBRA_CHECK_H

#include "block_matrix.h"

/* A square matrix with a symmetric pattern, and its transpose, which shares all but its values. */
struct mirrored_pair {
  struct block_matrix a, b;
};

/* The caller frees b.values. */
struct mirrored_pair mirrored_pair_make(const struct block_matrix *a);

/* alpha * A + beta * B + shift * I, without the blocks whose norm is below eps. */
struct expected_sum {
  double alpha, beta, shift, eps;
  double b_eps;    /* B has lost its blocks below this */
  bool is_rounded; /* to single precision */
};

void check_sum(const char *name, const struct mirrored_pair *pair, struct expected_sum expected,
               const struct block_matrix *found);

/* Of A; `dot` is the real part of that with B, and `trace` is a real part too. */
struct matrix_numbers {
  double trace, dot, frobenius, maximum, gershgorin;
  double diagonal_magnitudes; /* their sum, which bounds the trace's rounding */
};

struct matrix_numbers numbers_of(const struct mirrored_pair *pair);

void check_number(const char *name, double found, double wanted, double scale);

/* Checks y = A * x. */
void check_vector(const char *name, const struct block_matrix *a, const void *x, const void *y);

#endif
