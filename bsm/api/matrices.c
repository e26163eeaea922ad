/* c_bsm_create, c_bsm_destroy and c_bsm_query. */
#include "bsm/base/lifecycle.h"
#include "bsm/base/matrix.h"
#include "common/input.h"
#include "common/status.h"
#include "common/type.h"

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

/* It takes a stream of its own, so that it does not wait for the client's work. */
static c_acc_status build_on(int device, const c_bsm_shape *shape, struct matrix *matrix) {
  c_acc_stream stream = NULL;
  TRY(c_acc_stream_create(device, 0, &stream));
  struct call call;
  c_acc_status status = call_begin(stream, &call);
  if (status == C_ACC_SUCCESS) status = call_end(&call, build(&call, shape, matrix));
  const c_acc_status destroyed = c_acc_stream_destroy(stream);
  return status == C_ACC_SUCCESS ? destroyed : status;
}

static c_acc_status create(int device, const c_bsm_shape *theirs, c_bsm_matrix *handle) {
  TRY(references_check(&inits));
  c_bsm_shape shape;
  TRY(input_read_struct("shape", theirs, &shape, sizeof shape));
  TRY(input_check_range("shape->block_rows", shape.block_rows, C_BSM_MAX_BLOCK_ROWS));
  TRY(input_check_range("shape->block_columns", shape.block_columns, C_BSM_MAX_BLOCK_ROWS));
  TRY(input_check_range("shape->type", (int)shape.type, TYPE_COUNT - 1));
  TRY(input_check_range("shape->symmetry", (int)shape.symmetry, C_BSM_HERMITIAN));
  if (!handle) return FAIL(C_ACC_ERROR_ARGUMENT, "matrix is NULL");
  c_acc_device_info info = {.size = sizeof info};
  TRY(c_acc_device_query(device, &info));
  if (!type_is_single(shape.type) && info.language != C_ACC_LANGUAGE_HOST &&
      !(info.features & C_ACC_FEATURE_DOUBLE))
    return FAIL(C_ACC_ERROR_UNSUPPORTED, "%s has no FP64 arithmetic", info.name);

  struct matrix *matrix = calloc(1, sizeof *matrix);
  if (!matrix) return FAIL_NO_HOST_MEMORY();
  const c_acc_status status = build_on(device, &shape, matrix);
  if (status == C_ACC_SUCCESS) return matrix_publish(matrix, handle);
  matrix_delete(matrix);
  return status;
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
                           .symmetry = matrix->symmetry};
  return input_write_struct("info", theirs, &info, sizeof info);
}

c_acc_status c_bsm_create(int device, const c_bsm_shape *shape, c_bsm_matrix *matrix) {
  return named(__func__, create(device, shape, matrix));
}

c_acc_status c_bsm_destroy(c_bsm_matrix matrix) { return named(__func__, destroy(matrix)); }

c_acc_status c_bsm_query(c_bsm_matrix matrix, c_bsm_info *info) {
  return named(__func__, query(matrix, info));
}
