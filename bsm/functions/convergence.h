/* When an iteration ends. Each method has a Hermitian residual that it drives to zero, and near the
 * end it squares the residual's eigenvalues. That promises a bound for the next error. An error
 * above the promise is noise, which no further step would remove. */
#ifndef BSM_FUNCTIONS_CONVERGENCE_H
#define BSM_FUNCTIONS_CONVERGENCE_H

#include "work.h"

struct convergence {
  const char *method;
  /* Until it diverges, the method keeps the residual's eigenvalues within this. Near the end, a
   * step takes an eigenvalue r to at most r^2 / range. */
  double range;

  int32_t iterations;
  double error;   /* the residual's Frobenius norm */
  double promise; /* for the next error; 0 if there is none */
  bool is_near;   /* the next step must be the method's plain one, for which the promise holds */
  bool is_done, has_diverged;
};

/* Counts an iteration, measures its residual, and reports it to the client. */
c_acc_status convergence_measure(struct work *work, struct convergence *state, c_bsm_matrix iterate,
                                 c_bsm_matrix residual);

/* Withdraws the verdict on an iterate that is near a solution, but not near the wanted one. */
void convergence_reject(struct convergence *state);

/* Fails if no further iteration is allowed. */
c_acc_status convergence_check_limit(const struct work *work, const struct convergence *state);

/* How far the filter and rounding may move an eigenvalue of a matrix with a norm near 1. */
double filter_noise(const struct work *work);
double rounding_noise(const struct work *work);

/* The error for a result that the noise has spoiled. */
c_acc_status fail_for_noise(const struct work *work, const struct convergence *state);

#endif
