/* c_bsm_multiply: the checks of its arguments, and the orders that it works in. */
#include "bsm/distributed/multiply.h"
#include "arguments.h"
#include "bsm/host/host.h"
#include "bsm/product/product.h"

#include <inttypes.h>

static struct operand operand_of(struct matrix *matrix, c_bsm_operation operation) {
  bool is_transposed = operation != C_BSM_NONE;
  bool is_conjugated = operation == C_BSM_CONJUGATE_TRANSPOSE && type_parts(matrix->type) == 2;
  if (is_transposed && matrix_is_triangle(matrix)) {
    is_transposed = false;
    is_conjugated ^= matrix->symmetry == C_BSM_HERMITIAN;
  }
  return (struct operand){matrix,
                          is_transposed,
                          is_conjugated,
                          is_transposed ? &matrix->columns : &matrix->rows,
                          is_transposed ? &matrix->rows : &matrix->columns,
                          operation};
}

static c_acc_status check_fit(const struct product *product) {
  const struct operand *a = &product->a, *b = &product->b;
  if (a->matrix->type != product->type || b->matrix->type != product->type)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the types differ: A is %s, B is %s, and C is %s",
                type_name(a->matrix->type), type_name(b->matrix->type), type_name(product->type));
  TRY(partitions_check_equal("the columns of op(A)", a->columns, "the rows of op(B)", b->rows));
  TRY(partitions_check_equal("the rows of op(A)", a->rows, "the rows of C", &product->c->rows));
  return partitions_check_equal("the columns of op(B)", b->columns, "the columns of C",
                                &product->c->columns);
}

/* The blocks of a symmetric operand are numbered together with their mirror images. */
static c_acc_status check_triangles(const struct product *product) {
  const struct matrix *const operands[] = {product->a.matrix, product->b.matrix};
  for (int i = 0; i < 2; ++i)
    if (matrix_is_triangle(operands[i]) && operands[i]->storage.blocks > C_BSM_MAX_BLOCKS / 2)
      return FAIL(C_ACC_ERROR_UNSUPPORTED,
                  "%c stores %" PRId64 " blocks; the limit for a symmetric operand is %d",
                  i ? 'B' : 'A', operands[i]->storage.blocks, C_BSM_MAX_BLOCKS / 2);
  if (product->c->symmetry == C_BSM_HERMITIAN && real_at(product->type, &product->beta, 1) != 0)
    return FAIL(C_ACC_ERROR_ARGUMENT, "C is Hermitian, so product->beta must be real");
  return C_ACC_SUCCESS;
}

static c_acc_status read_product(struct call *call, const c_bsm_product *theirs,
                                 struct product *product, struct matrix **c) {
  c_bsm_product given;
  struct matrix *a = NULL, *b = NULL;
  TRY(input_read_struct("product", theirs, &given, sizeof given));
  TRY(matrix_get(call, "product->a", given.a, ACCESS_READ, &a));
  TRY(matrix_get(call, "product->b", given.b, ACCESS_READ, &b));
  TRY(matrix_get(call, "product->c", given.c, ACCESS_REPLACE, c));
  TRY(input_check_range("product->a_operation", (int)given.a_operation, C_BSM_CONJUGATE_TRANSPOSE));
  TRY(input_check_range("product->b_operation", (int)given.b_operation, C_BSM_CONJUGATE_TRANSPOSE));
  TRY(check_eps("product->eps", given.eps));
  if (given.flags & ~(uint64_t)(C_BSM_KEEP_PATTERN | C_BSM_TIMED))
    return FAIL(C_ACC_ERROR_ARGUMENT, "product->flags has unknown bits: %#" PRIx64, given.flags);

  const c_smm_type type = (*c)->type;
  *product = (struct product){.a = operand_of(a, given.a_operation),
                              .b = operand_of(b, given.b_operation),
                              .c = *c,
                              .type = type,
                              .alpha = factor_of(type, given.alpha, 1),
                              .beta = factor_of(type, given.beta, 0),
                              .eps = given.eps,
                              .keeps_pattern = given.flags & C_BSM_KEEP_PATTERN,
                              .is_timed = given.flags & C_BSM_TIMED,
                              .workspace_bytes = given.workspace_bytes};
  TRY(check_fit(product));
  return check_triangles(product);
}

/* Only a square matrix is a graph. In a small or nearly full one, all orders are equally good. */
static bool gains_from_order(const struct matrix *matrix) {
  const int64_t rows = matrix->rows.count,
                blocks = matrix_full_blocks(matrix, matrix->storage.blocks);
  return rows > 64 && blocks >= 4 * rows && blocks <= rows * rows / 4 * 3 &&
         partitions_are_equal(&matrix->rows, &matrix->columns);
}

/* Gives the matrix's order, after finding it if need be; or NULL if it needs none. */
static c_acc_status get_order(struct call *call, const struct product *product,
                              struct matrix *matrix, struct order **order) {
  *order = matrix->order;
  if (*order || !gains_from_order(matrix)) return C_ACC_SUCCESS;
  struct order *found =
      order_new(matrix->rows.count, matrix_full_blocks(matrix, matrix->storage.blocks));
  if (!found) return FAIL_NO_HOST_MEMORY();
  const c_acc_status status = call_is_on_host(call)
                                  ? host_find_order(call, matrix, found)
                                  : device_find_order(call, product, matrix, found);
  /* Another thread that reads the matrix may have been faster. */
  if (status == C_ACC_SUCCESS && atomic_compare_exchange_strong(&matrix->order, order, found))
    *order = found;
  else
    order_release(found);
  return status;
}

static c_acc_status multiply_alone(struct runner *runner, struct product *product,
                                   struct outcome *outcome, struct order **order) {
  struct call *call = &runner->call;
  struct order *row_order = NULL, *column_order = NULL;
  if (call_is_on_host(call)) TRY(c_acc_stream_synchronize(call->stream));
  TRY(product_end_phase(call, product, outcome, NULL));
  if (product_multiplies(product)) {
    TRY(get_order(call, product, product->a.matrix, &row_order));
    TRY(get_order(call, product, product->b.matrix, &column_order));
  }
  /* Only a square operand has an order, so either one is an order of k too. */
  const bool takes_b =
      product_is_triangle(product) ? order_is_better(column_order, row_order) : !row_order;
  product->inner_order = takes_b ? column_order : row_order;
  TRY(product_end_phase(call, product, outcome, &outcome->report.order_seconds));
  TRY(runner_multiply(runner, product, row_order, column_order, outcome));
  *order = matrix_inherited_order(product->c, &outcome->storage, row_order, column_order);
  return C_ACC_SUCCESS;
}

static c_acc_status multiply(struct runner *runner, const c_bsm_product *theirs,
                             c_bsm_report *report) {
  struct call *call = &runner->call;
  struct product product;
  struct matrix *c = NULL;
  TRY(read_product(call, theirs, &product, &c));
  if (report) TRY(input_check_size("report", report));

  struct outcome outcome = {0};
  struct order *order = NULL;
  struct distribution *distribution = NULL;
  TRY(call_is_shared(call) ? distributed_multiply(runner, &product, &outcome, &distribution)
                           : multiply_alone(runner, &product, &outcome, &order));
  TRY(collective_replace(call, c, &outcome.storage, order, distribution, &outcome.report));
  outcome.report.peak_bytes = call->peak_bytes;
  if (!report) return C_ACC_SUCCESS;
  return input_write_struct("report", report, &outcome.report, sizeof outcome.report);
}

c_acc_status c_bsm_multiply(const c_bsm_product *product, c_bsm_report *report,
                            c_acc_stream stream) {
  c_bsm_product given;
  PEEK(product, given);
  RETURN_WITH_RUNNER(stream, ranks_among(given.a, given.b, given.c), multiply, product, report);
}
