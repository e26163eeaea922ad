/* X starts as the Hamiltonian, mapped to [0, 1] with its lowest state at 1. With the residual
 * D = X - X^2, a step of TRS4 is
 *
 *   X + D (2 X - I + tilt D),
 *
 * where the tilt, from -3 to 3, gives the result the wanted trace. If that takes a larger tilt, the
 * step is X + D or X - D. In this form the filter skips ever more of the product as D vanishes.
 *
 * The iterate is stored as Y = X - I / 2. Then D = I / 4 - Y^2 needs no sum of matrices. */
#include "trs4.h"

#include "convergence.h"
#include "probes.h"

#include <math.h>

#define MOST_TILT 3

/* A gap below this share of the spectrum's width counts as none. */
#define LEAST_GAP 1e-8

/* The steps reach LEAST_GAP in fewer than half as many. */
enum { MOST_STEPS = 256 };

/* The steps so far. Together they are a rising function of an eigenvalue of Y, which becomes a
 * jump at the chemical potential. */
struct history {
  int count;
  double tilts[MOST_STEPS];
};

static double image_of(const struct history *history, double y) {
  for (int i = 0; i < history->count; ++i) {
    const double tilt = history->tilts[i], d = 0.25 - y * y;
    y += d * (fabs(tilt) > MOST_TILT ? copysign(1, tilt) : 2 * y + tilt * d);
  }
  return y;
}

static double origin_of(const struct history *history, double image) {
  double low = -0.5, high = 0.5;
  for (int bit = 0; bit < 40; ++bit) {
    const double middle = (low + high) / 2;
    *(image_of(history, middle) > image ? &high : &low) = middle;
  }
  return (low + high) / 2;
}

/* The share of the spectrum that the steps leave with an occupation between 0.1 and 0.9. Once it is
 * narrower than the gap, the iteration is near its end. */
static double jump_width(const struct history *history) {
  return origin_of(history, 0.4) - origin_of(history, -0.4);
}

struct run {
  const struct purification *task;
  double centre, width; /* of the Hamiltonian's spectrum */
  double least_jump;    /* a narrower one would tell states apart by their noise */
  c_bsm_matrix y, residual, factor;
  struct convergence state;
  struct history history;
};

static c_acc_status fail_for_no_gap(const struct work *work, const struct run *run) {
  const double unit = run->task->energy_unit;
  const double energy = unit * (run->centre - run->width * origin_of(&run->history, 0));
  const double resolution = unit * run->width * run->least_jump;
  const long long electrons = 2 * run->task->occupied;
  if (filter_noise(work) <= fmax(LEAST_GAP, rounding_noise(work)))
    return FAIL(C_ACC_ERROR_NO_CONVERGENCE,
                "there is no gap at %lld electrons: occupied and empty states lie within about "
                "%.1g of each other, at the energy %.6g",
                electrons, resolution, energy);
  return FAIL(C_ACC_ERROR_NO_CONVERGENCE,
              "there is no gap at %lld electrons, or the filter is too coarse for it: eps = %g "
              "resolves about %.1g, at the energy %.6g",
              electrons, work->solver.eps, resolution, energy);
}

static c_acc_status start(struct work *work, struct run *run) {
  struct spectrum spectrum;
  TRY(probe_spectrum(work, run->task->hamiltonian, &spectrum));
  run->centre = (spectrum.lower + spectrum.upper) / 2;
  run->width = spectrum.upper - spectrum.lower;
  if (run->width == 0) return fail_for_no_gap(work, run);
  const double norm = fmax(-spectrum.lower, spectrum.upper);
  run->least_jump = fmax(fmax(LEAST_GAP, run->task->noise * norm / run->width),
                         fmax(filter_noise(work), rounding_noise(work)));
  TRY(work_create(work, C_BSM_HERMITIAN, &run->residual));
  TRY(work_create(work, C_BSM_HERMITIAN, &run->factor));
  TRY(c_bsm_copy(run->task->hamiltonian, run->y, work->stream));
  TRY(work_shift(work, run->y, -run->centre));
  return work_scale(work, run->y, -1 / run->width);
}

/* By how much the trace of X would fall short after a step without a tilt. */
static c_acc_status find_shortfall(const struct work *work, const struct run *run,
                                   double *shortfall) {
  double trace = 0, overlap = 0;
  TRY(work_trace(work, run->y, &trace));
  TRY(work_dot(work, run->y, run->residual, &overlap));
  *shortfall = (double)run->task->occupied - (double)work->shape.rows / 2 - trace - 2 * overlap;
  return C_ACC_SUCCESS;
}

static c_acc_status step(struct work *work, struct run *run, double tilt) {
  run->history.tilts[run->history.count++] = tilt;
  if (fabs(tilt) > MOST_TILT)
    return work_add(work, 1, run->y, copysign(1, tilt), run->residual, run->y, work->solver.eps);
  c_bsm_matrix factor = tilt == 0 ? run->y : run->factor;
  if (tilt != 0) TRY(work_add(work, 1, run->y, tilt / 2, run->residual, factor, 0));
  return work_multiply(work,
                       (struct real_product){factor, run->residual, run->y, .alpha = 2, .beta = 1});
}

static c_acc_status iterate(struct work *work, struct run *run, double *jump) {
  struct convergence *state = &run->state;
  for (;;) {
    if (!state->is_near) *jump = jump_width(&run->history);
    if (*jump < run->least_jump) return fail_for_no_gap(work, run);
    TRY(work_multiply(work, (struct real_product){run->y, run->y, run->residual, .alpha = -1}));
    TRY(work_shift(work, run->residual, 0.25));
    TRY(convergence_measure(work, state, run->y, run->residual));
    if (state->has_diverged || run->history.count == MOST_STEPS) return fail_for_noise(work, state);

    double shortfall = 0;
    TRY(find_shortfall(work, run, &shortfall));
    if (fabs(shortfall) >= 0.5) convergence_reject(state);
    if (state->is_done) return C_ACC_SUCCESS;
    TRY(convergence_check_limit(work, state));
    /* Near the end each state has found its side, and a tilt would only follow the noise. */
    TRY(step(work, run, state->is_near ? 0 : shortfall / (state->error * state->error)));
  }
}

c_acc_status trs4(struct work *work, const struct purification *task, c_bsm_matrix *projector) {
  TRY(work_create(work, C_BSM_HERMITIAN, projector));
  if (task->occupied == 0) return C_ACC_SUCCESS;
  if (task->occupied == work->shape.rows) return work_shift(work, *projector, 1);

  struct run run = {.task = task, .y = *projector, .state = {.method = "TRS4", .range = 0.25}};
  double jump = 1, commutator = 0;
  TRY(start(work, &run));
  TRY(iterate(work, &run, &jump));
  TRY(work_release(work, run.residual));
  TRY(work_release(work, run.factor));

  /* Any projector has no residual. Only the right one commutes with the Hamiltonian. */
  TRY(probe_commutator(work, task->hamiltonian, run.y, &commutator));
  if (!(commutator / run.width <= fmin(WORST_PROBE, jump) / 4))
    return fail_for_noise(work, &run.state);
  return work_shift(work, run.y, 0.5);
}
