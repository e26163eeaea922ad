/* The algebra that gives numbers to the host: the checks of its arguments. */
#include "bsm/algebra/numbers.h"
#include "arguments.h"
#include "bsm/distributed/placement.h"

#include <inttypes.h>

static c_acc_status take_trace(struct runner *runner, c_bsm_matrix handle, c_bsm_number *trace) {
  struct matrix *matrix = NULL;
  TRY(matrix_get(&runner->call, "matrix", handle, ACCESS_READ, &matrix));
  TRY(check_not_null("trace", trace));
  TRY(check_square(matrix));
  TRY(runner_start(runner, matrix->type, (double)matrix->rows.total));
  return trace_of(runner, matrix, trace);
}

static c_acc_status take_dot(struct runner *runner, c_bsm_matrix a_handle, c_bsm_matrix b_handle,
                             c_bsm_number *dot) {
  struct matrix *a = NULL, *b = NULL;
  TRY(matrix_get(&runner->call, "a", a_handle, ACCESS_READ, &a));
  TRY(matrix_get(&runner->call, "b", b_handle, ACCESS_READ, &b));
  TRY(check_not_null("dot", dot));
  TRY(check_alike("A", a, false, "B", b));
  TRY(runner_start(runner, a->type, pass_over(a)));
  struct distribution *distribution = distribution_for_both(a, b);
  if (!distribution || a == b) return dot_of(runner, a, b, dot);
  const c_bsm_symmetry symmetry = a->symmetry == b->symmetry ? a->symmetry : C_BSM_GENERAL;
  struct matrix aligned_a, aligned_b;
  TRY(align(runner, a, C_BSM_NONE, symmetry, distribution, &aligned_a));
  TRY(align(runner, b, C_BSM_NONE, symmetry, distribution, &aligned_b));
  return dot_of(runner, &aligned_a, &aligned_b, dot);
}

static c_acc_status take_norm(struct runner *runner, c_bsm_matrix handle, c_bsm_norm_kind kind,
                              double *norm) {
  struct matrix *matrix = NULL;
  TRY(matrix_get(&runner->call, "matrix", handle, ACCESS_READ, &matrix));
  TRY(input_check_range("kind", (int)kind, C_BSM_GERSHGORIN));
  TRY(check_not_null("norm", norm));
  TRY(runner_start(runner, matrix->type, pass_over(matrix)));
  SIGN(&runner->call, kind);
  if (!matrix->distribution || kind != C_BSM_GERSHGORIN)
    return matrix_norm_of(runner, matrix, kind, norm);
  struct matrix whole_rows;
  TRY(align(runner, matrix, C_BSM_NONE, C_BSM_GENERAL, matrix->distribution, &whole_rows));
  return matrix_norm_of(runner, &whole_rows, kind, norm);
}

static c_acc_status take_block_norms(struct runner *runner, c_bsm_matrix handle, double *norms,
                                     int64_t count) {
  struct matrix *matrix = NULL;
  TRY(matrix_get(&runner->call, "matrix", handle, ACCESS_READ, &matrix));
  if (count < matrix->storage.blocks)
    return FAIL(C_ACC_ERROR_ARGUMENT, "count is %" PRId64 ", but the matrix has %" PRId64 " blocks",
                count, matrix->storage.blocks);
  if (matrix->storage.blocks) TRY(check_not_null("norms", norms));
  TRY(runner_start(runner, matrix->type, pass_over(matrix)));
  return block_norms_of(runner, matrix, norms);
}

static c_acc_status take_occupancy(struct runner *runner, c_bsm_matrix handle, double *occupancy) {
  struct matrix *matrix = NULL;
  TRY(matrix_get(&runner->call, "matrix", handle, ACCESS_READ, &matrix));
  TRY(check_not_null("occupancy", occupancy));
  double elements = (double)matrix->all_elements;
  if (matrix_is_triangle(matrix)) {
    struct diagonal diagonal;
    TRY(runner_start(runner, matrix->type, matrix->rows.count));
    TRY(diagonal_of(runner, matrix, &diagonal));
    elements = 2 * elements - diagonal.elements;
  }
  *occupancy = elements / MAX(1, (double)matrix->rows.total * (double)matrix->columns.total);
  return C_ACC_SUCCESS;
}

c_acc_status c_bsm_trace(c_bsm_matrix matrix, c_bsm_number *trace, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_of(matrix), take_trace, matrix, trace);
}

c_acc_status c_bsm_dot(c_bsm_matrix a, c_bsm_matrix b, c_bsm_number *dot, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_among(a, b, NULL), take_dot, a, b, dot);
}

c_acc_status c_bsm_norm(c_bsm_matrix matrix, c_bsm_norm_kind kind, double *norm,
                        c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_of(matrix), take_norm, matrix, kind, norm);
}

c_acc_status c_bsm_block_norms(c_bsm_matrix matrix, double *norms, int64_t count,
                               c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, NULL, take_block_norms, matrix, norms, count);
}

c_acc_status c_bsm_occupancy(c_bsm_matrix matrix, double *occupancy, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_of(matrix), take_occupancy, matrix, occupancy);
}
