/* The algebra that changes a matrix: the checks of its arguments, and the order of its results. */
#include "arguments.h"
#include "bsm/algebra/copy.h"
#include "bsm/algebra/numbers.h"
#include "bsm/algebra/sums.h"
#include "bsm/distributed/placement.h"

#include <inttypes.h>

static c_acc_status check_factor(const char *name, union scalar factor,
                                 const struct matrix *result) {
  if (result->symmetry != C_BSM_HERMITIAN || real_at(result->type, &factor, 1) == 0)
    return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s has the imaginary part %g, but the result is Hermitian",
              name, real_at(result->type, &factor, 1));
}

/* Replaces the matrix's blocks. The orders are those of the operands, and each may be NULL. */
static c_acc_status deliver(struct runner *runner, struct matrix *matrix,
                            const struct storage *result, struct order *one, struct order *other,
                            struct distribution *distribution) {
  struct order *order = matrix_inherited_order(matrix, result, one, other);
  return collective_replace(&runner->call, matrix, result, order, distribution, NULL);
}

static c_acc_status copy(struct runner *runner, c_bsm_matrix from_handle, c_bsm_matrix to_handle) {
  struct matrix *from = NULL, *to = NULL;
  TRY(matrix_get(&runner->call, "from", from_handle, ACCESS_READ, &from));
  TRY(matrix_get(&runner->call, "to", to_handle, ACCESS_REPLACE, &to));
  if (from->rows.total != to->rows.total || from->columns.total != to->columns.total)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "from has %" PRId64 " x %" PRId64 " elements, but to has %" PRId64 " x %" PRId64,
                from->rows.total, from->columns.total, to->rows.total, to->columns.total);
  if (type_parts(from->type) > type_parts(to->type))
    return FAIL(C_ACC_ERROR_ARGUMENT, "from is %s, and to is %s, which has no imaginary parts",
                type_name(from->type), type_name(to->type));
  if (from == to) return C_ACC_SUCCESS;
  struct storage result;
  TRY(runner_start(runner, to->type, pass_over(from) + to->rows.count));
  const size_t mark = runner->call.holding_count;
  TRY(copy_as(runner, from, to, &result));
  const bool has_rows = partitions_are_equal(&from->rows, &to->rows);
  struct distribution *distribution = has_rows ? from->distribution : NULL;
  if (!has_rows || matrix_is_triangle(from) != matrix_is_triangle(to))
    TRY(distribute(runner, to, mark, &result, &distribution));
  return deliver(runner, to, &result, has_rows ? from->order : NULL, NULL, distribution);
}

static c_acc_status transpose(struct runner *runner, c_bsm_matrix from_handle,
                              c_bsm_operation operation, c_bsm_matrix to_handle) {
  struct matrix *from = NULL, *to = NULL;
  TRY(matrix_get(&runner->call, "from", from_handle, ACCESS_READ, &from));
  TRY(matrix_get(&runner->call, "to", to_handle, ACCESS_REPLACE, &to));
  TRY(input_check_range("operation", (int)operation, C_BSM_CONJUGATE_TRANSPOSE));
  TRY(check_alike("op(from)", from, operation != C_BSM_NONE, "to", to));
  TRY(check_symmetry("from", from, "to", to));
  struct combination turned = {.a = whole_term(from, operation)};
  if (matrix_is_triangle(to)) turned.a.reading &= ~READS_MIRRORED;
  struct storage result;
  TRY(runner_start(runner, to->type, pass_over(from)));
  const size_t mark = runner->call.holding_count;
  SIGN(&runner->call, operation);
  TRY(combine(runner, to, &turned, &result));
  struct distribution *distribution =
      partitions_are_equal(&from->rows, &to->rows) ? from->distribution : NULL;
  if (turned.a.reading & READS_MIRRORED) TRY(distribute(runner, to, mark, &result, &distribution));
  return deliver(runner, to, &result, from->order, NULL, distribution);
}

static c_acc_status read_term(const char *name, const struct matrix *matrix,
                              const char *factor_name, const void *theirs, const struct matrix *c,
                              struct term *term) {
  const union scalar factor = factor_of(c->type, theirs, 1);
  const bool is_general = !matrix_is_triangle(c);
  TRY(check_alike(name, matrix, false, "C", c));
  if (!is_general) TRY(check_symmetry(name, matrix, "C", c));
  TRY(check_factor(factor_name, factor, c));
  if (scalar_equals(c->type, &factor, 0)) return C_ACC_SUCCESS;
  *term = is_general ? whole_term(matrix, C_BSM_NONE) : stored_term(matrix);
  term->factor = factor;
  return C_ACC_SUCCESS;
}

/* Brings a term's blocks to the ranks that get those of the sum. */
static c_acc_status align_term(struct runner *runner, const struct matrix *matrix,
                               const struct matrix *sum, struct distribution *distribution,
                               struct term *term) {
  if (!distribution || !term->reading) return C_ACC_SUCCESS;
  struct matrix aligned;
  TRY(align(runner, matrix, C_BSM_NONE, sum->symmetry, distribution, &aligned));
  *term = (struct term){aligned.storage, READS_STORED, term->factor};
  return C_ACC_SUCCESS;
}

static c_acc_status add(struct runner *runner, const c_bsm_sum *theirs) {
  c_bsm_sum given;
  struct matrix *a = NULL, *b = NULL, *c = NULL;
  TRY(input_read_struct("sum", theirs, &given, sizeof given));
  TRY(matrix_get(&runner->call, "sum->a", given.a, ACCESS_READ, &a));
  TRY(matrix_get(&runner->call, "sum->b", given.b, ACCESS_READ, &b));
  TRY(matrix_get(&runner->call, "sum->c", given.c, ACCESS_REPLACE, &c));
  TRY(check_eps("sum->eps", given.eps));
  struct combination sum = {.eps = given.eps};
  TRY(read_term("A", a, "sum->alpha", given.alpha, c, &sum.a));
  TRY(read_term("B", b, "sum->beta", given.beta, c, &sum.b));
  struct storage result;
  TRY(runner_start(runner, c->type, pass_over(a) + pass_over(b)));
  SIGN(&runner->call, sum.a.factor);
  SIGN(&runner->call, sum.b.factor);
  SIGN(&runner->call, sum.eps);
  struct distribution *distribution =
      distribution_for_both(sum.a.reading ? a : b, sum.b.reading ? b : a);
  TRY(align_term(runner, a, c, distribution, &sum.a));
  TRY(align_term(runner, b, c, distribution, &sum.b));
  TRY(combine(runner, c, &sum, &result));
  return deliver(runner, c, &result, sum.a.reading ? a->order : NULL,
                 sum.b.reading ? b->order : NULL, distribution);
}

/* The arguments of a call that changes a matrix by one factor. */
static c_acc_status read_change(struct runner *runner, c_bsm_matrix handle, const void *alpha,
                                struct matrix **matrix, union scalar *factor) {
  TRY(matrix_get(&runner->call, "matrix", handle, ACCESS_REPLACE, matrix));
  TRY(check_not_null("alpha", alpha));
  *factor = factor_of((*matrix)->type, alpha, 1);
  SIGN(&runner->call, *factor);
  return check_factor("alpha", *factor, *matrix);
}

static c_acc_status scale(struct runner *runner, c_bsm_matrix handle, const void *alpha) {
  struct matrix *matrix = NULL;
  union scalar factor;
  TRY(read_change(runner, handle, alpha, &matrix, &factor));
  TRY(runner_start(runner, matrix->type, pass_over(matrix)));
  TRY(checkpoint(&runner->call, NULL, 0)); /* so that no rank changes its blocks alone */
  return scale_in_place(runner, &matrix->storage, factor);
}

static c_acc_status add_to_diagonal(struct runner *runner, c_bsm_matrix handle, const void *alpha) {
  struct matrix *matrix = NULL;
  union scalar shift;
  struct diagonal diagonal;
  TRY(read_change(runner, handle, alpha, &matrix, &shift));
  TRY(check_square(matrix));
  TRY(runner_start(runner, matrix->type, pass_over(matrix) + (double)matrix->rows.total));
  TRY(diagonal_of(runner, matrix, &diagonal));
  if (!diagonal.absent_blocks) return shift_diagonal(runner, matrix, &matrix->storage, shift);

  struct combination completed = {
      .a = stored_term(matrix),
      .b = {.storage.blocks = matrix->rows.count, .reading = READS_STORED}};
  struct storage result;
  if (matrix->distribution) TRY(own_diagonal(runner, matrix, &completed.b.storage));
  TRY(combine(runner, matrix, &completed, &result));
  TRY(shift_diagonal(runner, matrix, &result, shift));
  return deliver(runner, matrix, &result, matrix->order, NULL, matrix->distribution);
}

static c_acc_status drop_small(struct runner *runner, c_bsm_matrix handle, double eps) {
  struct matrix *matrix = NULL;
  TRY(matrix_get(&runner->call, "matrix", handle, ACCESS_REPLACE, &matrix));
  TRY(check_eps("eps", eps));
  SIGN(&runner->call, eps);
  if (eps == 0) return C_ACC_SUCCESS;
  struct storage result;
  TRY(runner_start(runner, matrix->type, pass_over(matrix)));
  TRY(filter(runner, matrix, eps, &result));
  if (result.blocks < matrix->storage.blocks)
    return deliver(runner, matrix, &result, matrix->order, NULL, matrix->distribution);
  return collective_replace(&runner->call, matrix, NULL, NULL, matrix->distribution, NULL);
}

c_acc_status c_bsm_copy(c_bsm_matrix from, c_bsm_matrix to, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_among(from, to, NULL), copy, from, to);
}

c_acc_status c_bsm_transpose(c_bsm_matrix from, c_bsm_operation operation, c_bsm_matrix to,
                             c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_among(from, to, NULL), transpose, from, operation, to);
}

c_acc_status c_bsm_add(const c_bsm_sum *sum, c_acc_stream stream) {
  c_bsm_sum given;
  PEEK(sum, given);
  RETURN_WITH_RUNNER(stream, ranks_among(given.a, given.b, given.c), add, sum);
}

c_acc_status c_bsm_scale(c_bsm_matrix matrix, const void *alpha, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_of(matrix), scale, matrix, alpha);
}

c_acc_status c_bsm_add_to_diagonal(c_bsm_matrix matrix, const void *alpha, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_of(matrix), add_to_diagonal, matrix, alpha);
}

c_acc_status c_bsm_filter(c_bsm_matrix matrix, double eps, c_acc_stream stream) {
  RETURN_WITH_RUNNER(stream, ranks_of(matrix), drop_small, matrix, eps);
}
