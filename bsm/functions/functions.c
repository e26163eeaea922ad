/* c_bsm_spectral_bounds, c_bsm_inverse_square_root, c_bsm_sign and c_bsm_density. */
#include "convergence.h"
#include "newton_schulz.h"
#include "operands.h"
#include "probes.h"
#include "trs4.h"

#include <math.h>

static c_acc_status spectral_bounds(struct work *work, c_bsm_matrix matrix, double *lower,
                                    double *upper) {
  if (!lower || !upper) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", lower ? "upper" : "lower");
  struct scaled a;
  struct spectrum spectrum;
  TRY(operand_read(work, "the matrix", matrix, &a));
  TRY(probe_spectrum(work, a.matrix, &spectrum));
  *lower = a.unit * spectrum.lower;
  *upper = a.unit * spectrum.upper;
  return C_ACC_SUCCESS;
}

c_acc_status c_bsm_spectral_bounds(c_bsm_matrix matrix, double *lower, double *upper,
                                   c_acc_stream stream) {
  struct work work;
  c_acc_status status = work_begin(&work, "the matrix", matrix, NULL, stream);
  if (status == C_ACC_SUCCESS) status = spectral_bounds(&work, matrix, lower, upper);
  return named(__func__, work_end(&work, status));
}

static c_acc_status inverse_square_root(struct work *work, c_bsm_matrix matrix, c_bsm_matrix result,
                                        c_bsm_solution *solution) {
  struct scaled s;
  c_bsm_matrix z = NULL;
  TRY(operand_read(work, "the matrix", matrix, &s));
  TRY(result_check(work, result, solution));
  TRY(inverse_factor(work, "the matrix", s.matrix, &z));
  TRY(c_bsm_copy(z, s.matrix, work->stream)); /* which makes it exactly Hermitian */
  return result_write(work, (struct scaled){s.matrix, 1 / sqrt(s.unit)}, result, solution);
}

c_acc_status c_bsm_inverse_square_root(c_bsm_matrix matrix, c_bsm_matrix result,
                                       const c_bsm_solver *solver, c_bsm_solution *solution,
                                       c_acc_stream stream) {
  struct work work;
  c_acc_status status = work_begin(&work, "the matrix", matrix, solver, stream);
  if (status == C_ACC_SUCCESS) status = inverse_square_root(&work, matrix, result, solution);
  return named(__func__, work_end(&work, status));
}

static c_acc_status sign(struct work *work, c_bsm_matrix matrix, c_bsm_matrix result,
                         c_bsm_solution *solution) {
  struct scaled a, found = {.unit = 1};
  TRY(operand_read(work, "the matrix", matrix, &a));
  TRY(result_check(work, result, solution));
  TRY(matrix_sign(work, a.matrix, &found.matrix));
  return result_write(work, found, result, solution);
}

c_acc_status c_bsm_sign(c_bsm_matrix matrix, c_bsm_matrix result, const c_bsm_solver *solver,
                        c_bsm_solution *solution, c_acc_stream stream) {
  struct work work;
  c_acc_status status = work_begin(&work, "the matrix", matrix, solver, stream);
  if (status == C_ACC_SUCCESS) status = sign(&work, matrix, result, solution);
  return named(__func__, work_end(&work, status));
}

static c_acc_status check_electrons(long long electrons, long long rows) {
  if (electrons < 0)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the number of electrons is negative: %lld", electrons);
  if (electrons > 2 * rows)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%lld electrons are too many: %lld states hold at most %lld",
                electrons, rows, 2 * rows);
  if (electrons % 2)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "the number of electrons is odd: %lld; each state holds two of them", electrons);
  return C_ACC_SUCCESS;
}

/* to = Z^H * from * Z, or Z * from * Z^H on the way back from the orthonormal basis. */
static c_acc_status change_basis(struct work *work, c_bsm_matrix z, bool is_back, c_bsm_matrix from,
                                 c_bsm_matrix to) {
  c_bsm_matrix half = NULL;
  TRY(work_create(work, C_BSM_GENERAL, &half));
  TRY(work_multiply(work,
                    (struct real_product){from, z, half, .is_b_adjoint = is_back, .alpha = 1}));
  TRY(work_multiply(work,
                    (struct real_product){z, half, to, .is_a_adjoint = !is_back, .alpha = 1}));
  return work_release(work, half);
}

/* The overlap's own matrix is used up: it takes the Hamiltonian in the orthonormal basis. */
static c_acc_status purify_with_overlap(struct work *work, struct purification task,
                                        c_bsm_matrix overlap, c_bsm_matrix *density) {
  c_bsm_matrix z = NULL;
  TRY(inverse_factor(work, "the overlap", overlap, &z));
  TRY(change_basis(work, z, false, task.hamiltonian, overlap));
  task.hamiltonian = overlap;
  task.noise = fmax(task.noise, filter_noise(work));
  TRY(trs4(work, &task, density));
  return change_basis(work, z, true, *density, *density);
}

static c_acc_status density(struct work *work, c_bsm_matrix hamiltonian, c_bsm_matrix overlap,
                            int64_t electrons, c_bsm_matrix result, c_bsm_solution *solution) {
  struct scaled h, s = {.unit = 1};
  TRY(operand_read(work, "the Hamiltonian", hamiltonian, &h));
  if (overlap) TRY(operand_read(work, "the overlap", overlap, &s));
  TRY(check_electrons(electrons, work->shape.rows));
  TRY(result_check(work, result, solution));

  const struct purification task = {.hamiltonian = h.matrix,
                                    .occupied = electrons / 2,
                                    .energy_unit = h.unit / s.unit,
                                    .noise = rounding_noise(work)};
  struct scaled p = {.unit = 1 / s.unit};
  TRY(overlap ? purify_with_overlap(work, task, s.matrix, &p.matrix)
              : trs4(work, &task, &p.matrix));
  double energy = 0;
  TRY(work_dot(work, p.matrix, h.matrix, &energy));
  work->solution.band_energy = 2 * energy * task.energy_unit;
  return result_write(work, p, result, solution);
}

c_acc_status c_bsm_density(c_bsm_matrix hamiltonian, c_bsm_matrix overlap, int64_t electrons,
                           c_bsm_matrix result, const c_bsm_solver *solver,
                           c_bsm_solution *solution, c_acc_stream stream) {
  struct work work;
  c_acc_status status = work_begin(&work, "the Hamiltonian", hamiltonian, solver, stream);
  if (status == C_ACC_SUCCESS)
    status = density(&work, hamiltonian, overlap, electrons, result, solution);
  return named(__func__, work_end(&work, status));
}
