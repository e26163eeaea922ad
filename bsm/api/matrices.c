/* c_bsm_create, c_bsm_destroy and c_bsm_query. */
#include "arguments.h"
#include "bsm/base/lifecycle.h"
#include "bsm/ranks/owners.h"

static c_acc_status build(struct call *call, const c_bsm_shape *shape, struct matrix *matrix) {
  matrix->device = call->device;
  matrix->type = shape->type;
  const bool is_real_hermitian = shape->symmetry == C_BSM_HERMITIAN && type_parts(shape->type) == 1;
  matrix->symmetry = is_real_hermitian ? C_BSM_SYMMETRIC : shape->symmetry;
  struct storage empty;
  TRY(storage_make_empty(call, shape->block_rows, &empty));
  matrix_replace(call, matrix, &empty, NULL);
  TRY(partition_create(call, "shape->row_sizes", shape->row_sizes, shape->block_rows,
                       &matrix->rows));
  TRY(partition_create(call, "shape->column_sizes", shape->column_sizes, shape->block_columns,
                       &matrix->columns));
  if (matrix->symmetry == C_BSM_GENERAL) return C_ACC_SUCCESS;
  return partitions_check_equal("the rows of a symmetric matrix", &matrix->rows, "its columns",
                                &matrix->columns);
}

static c_acc_status join_ranks(struct call *call, struct matrix *matrix) {
  struct ranks *ranks = call->ranks;
  if (ranks->matrices && ranks->device != call->device)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "device is %d, but this rank keeps the matrices of shape->ranks on device %d",
                call->device, ranks->device);
  matrix->ranks = ranks_share(ranks);
  matrix->number = ranks->matrices;
  if (!call_is_shared(call)) return C_ACC_SUCCESS;
  const uint64_t shape[] = {partition_hash(&matrix->rows), partition_hash(&matrix->columns),
                            matrix->type, matrix->symmetry};
  struct distribution *distribution = NULL;
  SIGN(call, shape);
  TRY(owners_for_pattern(call, matrix, (struct pattern){0}, &distribution));
  matrix->distribution = distribution_share(distribution);
  return C_ACC_SUCCESS;
}

static c_acc_status make(struct call *call, const c_bsm_shape *shape, c_bsm_matrix *handle) {
  if (!type_is_single(shape->type) && !call_is_on_host(call) &&
      !(call->info.features & C_ACC_FEATURE_DOUBLE))
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "%s has no FP64 arithmetic", call->info.name);
  struct matrix *matrix = calloc(1, sizeof *matrix);
  if (!matrix) return FAIL_NO_HOST_MEMORY();
  c_acc_status status = build(call, shape, matrix);
  if (status == C_ACC_SUCCESS && call->ranks) status = join_ranks(call, matrix);
  if (status == C_ACC_SUCCESS) return matrix_publish(matrix, handle);
  matrix_delete(matrix);
  return status;
}

static c_acc_status read_shape(const c_bsm_shape *theirs, c_bsm_shape *shape,
                               struct ranks **ranks) {
  TRY(references_check(&inits));
  TRY(input_read_struct("shape", theirs, shape, sizeof *shape));
  if (shape->ranks) TRY(ranks_get("shape->ranks", shape->ranks, ranks));
  TRY(input_check_range("shape->block_rows", shape->block_rows, C_BSM_MAX_BLOCK_ROWS));
  TRY(input_check_range("shape->block_columns", shape->block_columns, C_BSM_MAX_BLOCK_ROWS));
  TRY(input_check_range("shape->type", (int)shape->type, TYPE_COUNT - 1));
  return input_check_range("shape->symmetry", (int)shape->symmetry, C_BSM_HERMITIAN);
}

/* It takes a stream of its own, so that it does not wait for the client's work. */
static c_acc_status create(int device, const c_bsm_shape *theirs, c_bsm_matrix *handle) {
  c_bsm_shape shape = {0};
  struct ranks *ranks = NULL;
  struct call call = {0};
  c_acc_stream stream = NULL;
  c_bsm_matrix made = NULL;
  c_acc_status status = read_shape(theirs, &shape, &ranks);
  if (status == C_ACC_SUCCESS) status = check_not_null("matrix", handle);
  if (status == C_ACC_SUCCESS) status = c_acc_stream_create(device, 0, &stream);
  if (status == C_ACC_SUCCESS) status = call_begin(stream, &call);
  status = collective_begin(&call, "c_bsm_create", ranks, status);
  if (status == C_ACC_SUCCESS) status = make(&call, &shape, &made);
  call_end(&call, status);
  const c_acc_status destroyed = stream ? c_acc_stream_destroy(stream) : C_ACC_SUCCESS;
  status = collective_end(&call, status == C_ACC_SUCCESS ? destroyed : status);
  if (status != C_ACC_SUCCESS) {
    matrix_withdraw(made);
    return status;
  }
  if (ranks) ranks->device = call.device, ++ranks->matrices;
  *handle = made;
  return C_ACC_SUCCESS;
}

static c_acc_status destroy(c_bsm_matrix handle) {
  TRY(references_check(&inits));
  struct matrix *matrix = NULL;
  if (handle) TRY(matrix_get(NULL, "matrix", handle, ACCESS_REPLACE, &matrix));
  matrix_withdraw(handle);
  return C_ACC_SUCCESS;
}

static c_acc_status query(c_bsm_matrix handle, c_bsm_info *theirs) {
  TRY(references_check(&inits));
  struct matrix *matrix = NULL;
  TRY(matrix_get(NULL, "matrix", handle, ACCESS_SHAPE, &matrix));
  const c_bsm_info info = {.device = matrix->device,
                           .type = matrix->type,
                           .block_rows = matrix->rows.count,
                           .block_columns = matrix->columns.count,
                           .row_sizes = matrix->rows.sizes,
                           .column_sizes = matrix->columns.sizes,
                           .rows = matrix->rows.total,
                           .columns = matrix->columns.total,
                           .blocks = matrix->storage.blocks,
                           .elements = matrix->storage.elements,
                           .symmetry = matrix->symmetry,
                           .ranks = matrix->ranks ? matrix->ranks->handle : NULL,
                           .all_blocks = matrix->all_blocks,
                           .all_elements = matrix->all_elements};
  return input_write_struct("info", theirs, &info, sizeof info);
}

c_acc_status c_bsm_create(int device, const c_bsm_shape *shape, c_bsm_matrix *matrix) {
  return named(__func__, create(device, shape, matrix));
}

c_acc_status c_bsm_destroy(c_bsm_matrix matrix) { return named(__func__, destroy(matrix)); }

c_acc_status c_bsm_query(c_bsm_matrix matrix, c_bsm_info *info) {
  return named(__func__, query(matrix, info));
}
