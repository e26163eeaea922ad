/* c_bsm_view_open and c_bsm_view_close. */
#include "bsm/base/matrix.h"
#include "common/input.h"
#include "common/status.h"

static c_acc_status open_view(c_bsm_matrix handle, unsigned flags, c_bsm_view *theirs,
                              c_acc_stream stream) {
  struct call call;
  struct matrix *matrix = NULL;
  TRY(call_begin(stream, &call));
  if (flags & ~(unsigned)C_BSM_VIEW_WRITE)
    return FAIL(C_ACC_ERROR_ARGUMENT, "flags is %#x; this call takes C_BSM_VIEW_WRITE", flags);
  TRY(matrix_get(&call, "matrix", handle, flags ? ACCESS_REPLACE : ACCESS_READ, &matrix));
  const struct storage *storage = &matrix->storage;
  const c_bsm_view view = {.count = storage->blocks,
                           .row_starts = storage->row_starts,
                           .rows = storage->rows,
                           .columns = storage->columns,
                           .offsets = storage->offsets,
                           .values = storage->values,
                           .elements = storage->elements};
  TRY(input_write_struct("view", theirs, &view, sizeof view));
  matrix->views += flags ? WRITING_VIEW : 1;
  return C_ACC_SUCCESS;
}

static c_acc_status close_view(c_bsm_matrix handle, c_acc_stream stream) {
  struct call call;
  struct matrix *matrix = NULL;
  /* On a lost device the view must end too, or the matrix could not be destroyed. */
  const c_acc_status begun = call_begin(stream, &call);
  if (begun != C_ACC_ERROR_DEVICE_LOST) TRY(begun);
  TRY(matrix_get(begun == C_ACC_SUCCESS ? &call : NULL, "matrix", handle, ACCESS_SHAPE, &matrix));
  const int views = matrix->views;
  if (!views) return FAIL(C_ACC_ERROR_ARGUMENT, "matrix has no open view");
  matrix->views -= views == WRITING_VIEW ? WRITING_VIEW : 1;
  return C_ACC_SUCCESS;
}

c_acc_status c_bsm_view_open(c_bsm_matrix matrix, unsigned flags, c_bsm_view *view,
                             c_acc_stream stream) {
  return named(__func__, open_view(matrix, flags, view, stream));
}

c_acc_status c_bsm_view_close(c_bsm_matrix matrix, c_acc_stream stream) {
  return named(__func__, close_view(matrix, stream));
}
