#include "work.h"

#include "common/clock.h"
#include "common/input.h"
#include "common/shape.h"
#include "common/type.h"

#include <float.h>

enum { DEFAULT_MAX_ITERATIONS = 100 };

static c_acc_status read_solver(const c_bsm_solver *theirs, c_bsm_solver *solver) {
  if (theirs) TRY(input_read_struct("solver", theirs, solver, sizeof *solver));
  if (!(solver->eps >= 0) || isinf(solver->eps))
    return FAIL(C_ACC_ERROR_ARGUMENT, "solver->eps is %g; use 0 or a finite number above it",
                solver->eps);
  TRY(input_check_range("solver->max_iterations", solver->max_iterations, INT32_MAX));
  if (!solver->max_iterations) solver->max_iterations = DEFAULT_MAX_ITERATIONS;
  return C_ACC_SUCCESS;
}

c_acc_status work_begin(struct work *work, const char *name, c_bsm_matrix input,
                        const c_bsm_solver *solver, c_acc_stream stream) {
  *work = (struct work){
      .stream = stream, .shape.size = sizeof work->shape, .start_seconds = seconds_now()};
  TRY(named(name, c_bsm_query(input, &work->shape)));
  TRY(c_bsm_ranks_enter(work->shape.ranks));
  work->rounding = (type_is_single(work->shape.type) ? FLT_EPSILON : DBL_EPSILON) / 2;
  return read_solver(solver, &work->solver);
}

c_acc_status work_end(struct work *work, c_acc_status status) {
  /* The outcome stands: these handles are live and have no views, so none is refused. */
  for (int i = 0; i < WORK_MAX_MATRICES; ++i)
    if (work->matrices[i]) c_bsm_destroy(work->matrices[i]);
  return c_bsm_ranks_agree(work->shape.ranks, status);
}

double work_seconds(const struct work *work) { return seconds_now() - work->start_seconds; }

static c_bsm_matrix *slot_of(struct work *work, c_bsm_matrix matrix) {
  for (int i = 0; i < WORK_MAX_MATRICES; ++i)
    if (work->matrices[i] == matrix) return &work->matrices[i];
  return NULL;
}

c_acc_status work_create(struct work *work, c_bsm_symmetry symmetry, c_bsm_matrix *matrix) {
  c_bsm_matrix *slot = slot_of(work, NULL);
  if (!slot) return FAIL(C_ACC_ERROR_UNSUPPORTED, "there are too many temporary matrices");
  c_bsm_shape shape = shape_from(&work->shape);
  shape.block_columns = shape.block_rows;
  shape.column_sizes = shape.row_sizes;
  shape.symmetry = symmetry;
  shape.ranks = work->shape.ranks;
  TRY(c_bsm_create(work->shape.device, &shape, slot));
  *matrix = *slot;
  return C_ACC_SUCCESS;
}

c_acc_status work_release(struct work *work, c_bsm_matrix matrix) {
  c_bsm_matrix *slot = slot_of(work, matrix);
  if (slot) *slot = NULL;
  return c_bsm_destroy(matrix);
}

static union scalar scalar_of(const struct work *work, double value) {
  union scalar scalar = {0};
  real_set(work->shape.type, &scalar, 0, value);
  return scalar;
}

c_acc_status work_multiply(struct work *work, struct real_product product) {
  const union scalar alpha = scalar_of(work, product.alpha), beta = scalar_of(work, product.beta);
  const c_bsm_product call = {
      .size = sizeof call,
      .a = product.a,
      .b = product.b,
      .c = product.c,
      .a_operation = product.is_a_adjoint ? C_BSM_CONJUGATE_TRANSPOSE : C_BSM_NONE,
      .b_operation = product.is_b_adjoint ? C_BSM_CONJUGATE_TRANSPOSE : C_BSM_NONE,
      .alpha = &alpha,
      .beta = &beta,
      .eps = work->solver.eps};
  c_bsm_report report = {.size = sizeof report};
  /* A product waits for the stream anyway. These waits keep other work out of its time. */
  TRY(c_acc_stream_synchronize(work->stream));
  const double start = seconds_now();
  TRY(c_bsm_multiply(&call, &report, work->stream));
  TRY(c_acc_stream_synchronize(work->stream));
  work->solution.product_seconds += seconds_now() - start;
  work->solution.flops += report.flops;
  return C_ACC_SUCCESS;
}

c_acc_status work_add(const struct work *work, double alpha, c_bsm_matrix a, double beta,
                      c_bsm_matrix b, c_bsm_matrix c, double eps) {
  const union scalar of_a = scalar_of(work, alpha), of_b = scalar_of(work, beta);
  const c_bsm_sum sum = {
      .size = sizeof sum, .a = a, .b = b, .c = c, .alpha = &of_a, .beta = &of_b, .eps = eps};
  return c_bsm_add(&sum, work->stream);
}

c_acc_status work_scale(const struct work *work, c_bsm_matrix matrix, double factor) {
  const union scalar scalar = scalar_of(work, factor);
  return factor == 1 ? C_ACC_SUCCESS : c_bsm_scale(matrix, &scalar, work->stream);
}

c_acc_status work_shift(const struct work *work, c_bsm_matrix matrix, double shift) {
  const union scalar scalar = scalar_of(work, shift);
  return c_bsm_add_to_diagonal(matrix, &scalar, work->stream);
}

c_acc_status work_trace(const struct work *work, c_bsm_matrix matrix, double *trace) {
  c_bsm_number number;
  TRY(c_bsm_trace(matrix, &number, work->stream));
  *trace = number.real;
  return C_ACC_SUCCESS;
}

c_acc_status work_dot(const struct work *work, c_bsm_matrix a, c_bsm_matrix b, double *dot) {
  c_bsm_number number;
  TRY(c_bsm_dot(a, b, &number, work->stream));
  *dot = number.real;
  return C_ACC_SUCCESS;
}
