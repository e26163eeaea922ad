/* What products with a random vector tell about matrices. They are cheap beside a product of
 * matrices, and no filter touches them. The vector is the same in every run. */
#ifndef BSM_FUNCTIONS_PROBES_H
#define BSM_FUNCTIONS_PROBES_H

#include "work.h"

/* The most that a probe may find a result to be off, relative to its size. */
#define WORST_PROBE 0.01

struct spectrum {
  double lower, upper; /* all eigenvalues lie between these */
  double lowest_found; /* the lowest eigenvalue is at most this, and seldom much less */
};

/* Of a Hermitian matrix, by the Lanczos iteration. */
c_acc_status probe_spectrum(const struct work *work, c_bsm_matrix matrix,
                            struct spectrum *spectrum);

/* These estimate a matrix's Frobenius norm, divided by the root of its number of rows. */

/* Of A B - B A. */
c_acc_status probe_commutator(const struct work *work, c_bsm_matrix a, c_bsm_matrix b,
                              double *norm);

/* Of Z^H S Z - I. */
c_acc_status probe_inverse_factor(const struct work *work, c_bsm_matrix s, c_bsm_matrix z,
                                  double *norm);

#endif
