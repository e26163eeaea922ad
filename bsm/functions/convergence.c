#include "convergence.h"

#include <math.h>

/* An iterate is near the end when its residual's eigenvalues are below this share of the range. */
#define NEAR 0.25

/* A coarser filter can drop a residual whole, and so feign convergence. */
#define COARSEST_FILTER 0.01

/* Bounds the residual's eigenvalues. The Frobenius norm does that too, but grows with the number of
 * rows, so that the mere noise of a large matrix may keep it from ever being near. */
static c_acc_status bound_eigenvalues(const struct work *work, const struct convergence *state,
                                      c_bsm_matrix residual, double *bound) {
  const double near = NEAR * state->range, typical = state->error / sqrt((double)work->shape.rows);
  *bound = state->error;
  if (state->error < near || !(typical < near / 100)) return C_ACC_SUCCESS;
  TRY(c_bsm_norm(residual, C_BSM_GERSHGORIN, bound, work->stream));
  *bound = fmin(*bound, state->error);
  return C_ACC_SUCCESS;
}

static c_acc_status report(const struct work *work, const struct convergence *state,
                           c_bsm_matrix iterate) {
  if (!work->solver.on_iteration) return C_ACC_SUCCESS;
  c_bsm_iteration iteration = {.size = sizeof iteration,
                               .method = state->method,
                               .number = state->iterations,
                               .error = state->error};
  TRY(c_bsm_occupancy(iterate, &iteration.occupancy, work->stream));
  iteration.seconds = work_seconds(work);
  if (work->solver.on_iteration(&iteration, work->solver.context) == 0) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_STOPPED, "the callback has stopped the %s iteration at step %d",
              state->method, state->iterations);
}

c_acc_status convergence_measure(struct work *work, struct convergence *state, c_bsm_matrix iterate,
                                 c_bsm_matrix residual) {
  if (work->solver.eps > COARSEST_FILTER)
    return FAIL(C_ACC_ERROR_NO_CONVERGENCE, "the filter is too coarse: eps is %g; use at most %g",
                work->solver.eps, COARSEST_FILTER);
  double bound = 0;
  TRY(c_bsm_norm(residual, C_BSM_FROBENIUS, &state->error, work->stream));
  TRY(bound_eigenvalues(work, state, residual, &bound));
  ++state->iterations;
  ++work->solution.iterations;
  work->solution.error = state->error;

  const bool is_mostly_noise = state->promise > 0 && state->error > 2 * state->promise;
  const bool is_negligible = state->error <= fmax(work->solver.eps, work->rounding);
  state->has_diverged = !(state->error <= 2 * state->range * sqrt((double)work->shape.rows));
  state->is_near = bound < NEAR * state->range;
  state->is_done = state->is_near && (is_mostly_noise || is_negligible);
  state->promise = state->is_near ? state->error * bound / state->range : 0;
  return report(work, state, iterate);
}

void convergence_reject(struct convergence *state) {
  state->is_near = state->is_done = false;
  state->promise = 0;
}

c_acc_status convergence_check_limit(const struct work *work, const struct convergence *state) {
  if (state->iterations < work->solver.max_iterations) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_NO_CONVERGENCE,
              "%s has reached the iteration limit of %d, with an error of %.2g", state->method,
              state->iterations, state->error);
}

double filter_noise(const struct work *work) { return 4 * work->solver.eps; }

double rounding_noise(const struct work *work) { return 32 * work->rounding; }

c_acc_status fail_for_noise(const struct work *work, const struct convergence *state) {
  if (filter_noise(work) > rounding_noise(work))
    return FAIL(C_ACC_ERROR_NO_CONVERGENCE,
                "the filter is too coarse: with eps = %g, the %s iteration loses its result",
                work->solver.eps, state->method);
  return FAIL(C_ACC_ERROR_NO_CONVERGENCE,
              "the matrix is too ill-conditioned for its type: rounding spoils the %s iteration",
              state->method);
}
