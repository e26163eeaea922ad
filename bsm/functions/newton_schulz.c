#include "newton_schulz.h"

#include "convergence.h"
#include "probes.h"

#include <math.h>

/* A step takes a singular value x to y (3 - y^2) / 2, with y = stretch * x. The best stretch gives
 * both ends of [least, 1] the same image. It nearly halves the number of steps. If `least` is too
 * high, the values below it still converge, at the pace of the plain iteration. */
struct scaling {
  double least;
  double growth; /* of the smallest values, in all steps so far */
};

/* X = X (3 - stretch^2 (I - R)) stretch / 2, for the residual R. */
static c_acc_status step(struct work *work, const struct convergence *state,
                         struct scaling *scaling, c_bsm_matrix x, c_bsm_matrix residual) {
  TRY(convergence_check_limit(work, state));
  /* With an end below 0.1, the largest values would come so near 0 that noise could flip them. */
  const double end = state->is_near ? 1 : fmax(scaling->least, 0.1);
  const double stretch = sqrt(3 / (1 + end + end * end)), least = stretch * scaling->least;
  scaling->least = least * (3 - least * least) / 2;
  if (!state->is_near) scaling->growth *= 1.5 * stretch;
  return work_multiply(work, (struct real_product){x, residual, x, .alpha = pow(stretch, 3) / 2,
                                                   .beta = stretch * (3 - stretch * stretch) / 2});
}

/* For a matrix whose smallest eigenvalues are lost in the noise; `fault` says what that makes it. A
 * filter's noise can hide values well above zero, so the message then names both causes. */
static c_acc_status fail_as_singular(const struct work *work, const char *name, const char *fault,
                                     bool may_be_the_filter) {
  if (!may_be_the_filter)
    return FAIL(C_ACC_ERROR_NO_CONVERGENCE, "%s is %s, within the precision of its type", name,
                fault);
  return FAIL(C_ACC_ERROR_NO_CONVERGENCE,
              "%s is %s, or the filter is too coarse for its smallest eigenvalues, with eps = %g",
              name, fault, work->solver.eps);
}

/* The residual I - Z^H S Z is computed from S in every iteration, so that errors do not add up. It
 * is Hermitian whatever Z is. The products with Z are not: if Z were forced to be Hermitian, its
 * noise would grow in each step, by a factor near the root of the condition number of S. */
static c_acc_status refine_factor(struct work *work, const char *name, c_bsm_matrix s,
                                  c_bsm_matrix z, struct scaling scaling) {
  struct convergence state = {.method = "inverse square root", .range = 1};
  c_bsm_matrix s_z = NULL, residual = NULL;
  TRY(work_create(work, C_BSM_GENERAL, &s_z));
  TRY(work_create(work, C_BSM_HERMITIAN, &residual));
  for (;;) {
    TRY(work_multiply(work, (struct real_product){s, z, s_z, .alpha = 1}));
    TRY(work_multiply(work,
                      (struct real_product){z, s_z, residual, .is_a_adjoint = true, .alpha = -1}));
    TRY(work_shift(work, residual, 1));
    TRY(convergence_measure(work, &state, z, residual));
    const double by_filter = scaling.growth * filter_noise(work);
    const double by_rounding = scaling.growth * scaling.growth * work->rounding;
    if (state.has_diverged || fmax(by_filter, by_rounding) > 1)
      return fail_as_singular(work, name, "not positive definite",
                              by_filter > fmax(by_rounding, WORST_PROBE));
    if (state.is_done) break;
    TRY(step(work, &state, &scaling, z, residual));
  }
  TRY(work_release(work, s_z));
  TRY(work_release(work, residual));
  double error = 0;
  TRY(probe_inverse_factor(work, s, z, &error));
  return error <= WORST_PROBE ? C_ACC_SUCCESS : fail_for_noise(work, &state);
}

c_acc_status inverse_factor(struct work *work, const char *name, c_bsm_matrix s, c_bsm_matrix *z) {
  TRY(work_create(work, C_BSM_GENERAL, z));
  if (!work->shape.rows) return C_ACC_SUCCESS;
  struct spectrum spectrum;
  TRY(probe_spectrum(work, s, &spectrum));
  if (spectrum.lowest_found <= 0)
    return FAIL(C_ACC_ERROR_NO_CONVERGENCE,
                "%s is not positive definite: it has an eigenvalue of 0 or less", name);
  TRY(work_shift(work, *z, 1 / sqrt(spectrum.upper)));
  return refine_factor(work, name, s, *z,
                       (struct scaling){sqrt(spectrum.lowest_found / spectrum.upper), 1});
}

/* Every product here is one of polynomials of the same X, and so is Hermitian. */
c_acc_status matrix_sign(struct work *work, c_bsm_matrix a, c_bsm_matrix *sign) {
  c_bsm_matrix residual = NULL;
  TRY(work_create(work, C_BSM_HERMITIAN, sign));
  if (!work->shape.rows) return C_ACC_SUCCESS;
  TRY(work_create(work, C_BSM_HERMITIAN, &residual));

  /* The spectrum of the square tells how near to zero that of A comes. */
  struct spectrum squares;
  TRY(work_multiply(work, (struct real_product){a, a, residual, .alpha = 1}));
  TRY(probe_spectrum(work, residual, &squares));
  const double noise = fmax(filter_noise(work), rounding_noise(work));
  const double norm = sqrt(fmax(squares.upper, noise));
  struct scaling scaling = {sqrt(fmax(squares.lowest_found, noise)) / norm, 1};
  c_bsm_matrix x = *sign;
  TRY(c_bsm_copy(a, x, work->stream));
  TRY(work_scale(work, x, 1 / norm));
  TRY(work_scale(work, residual, -1 / (norm * norm)));

  struct convergence state = {.method = "sign", .range = 1};
  for (;;) {
    TRY(work_shift(work, residual, 1));
    TRY(convergence_measure(work, &state, x, residual));
    if (state.has_diverged) return fail_for_noise(work, &state);
    if (scaling.growth * noise > 1)
      return fail_as_singular(work, "the matrix", "singular", noise > rounding_noise(work));
    if (state.is_done) break;
    TRY(step(work, &state, &scaling, x, residual));
    TRY(work_multiply(work, (struct real_product){x, x, residual, .alpha = -1}));
  }
  TRY(work_release(work, residual));

  /* X^2 = I does not show that X still has the eigenvectors of A. */
  double commutator = 0;
  TRY(probe_commutator(work, a, x, &commutator));
  return commutator / norm <= fmin(WORST_PROBE, 1 / scaling.growth) ? C_ACC_SUCCESS
                                                                    : fail_for_noise(work, &state);
}
