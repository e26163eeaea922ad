/* c_bsm_read. */
#include "bsm/base/call.h"
#include "common/input_struct.h"
#include "common/profile.h"
#include "load.h"

#include <unistd.h>

static c_acc_status upload(const struct call *call, const struct loaded *loaded,
                           c_bsm_matrix *result) {
  const c_bsm_shape shape = {.size = sizeof shape,
                             .block_rows = loaded->sizes[ROWS].count,
                             .block_columns = loaded->sizes[COLUMNS].count,
                             .row_sizes = loaded->sizes[ROWS].of,
                             .column_sizes = loaded->sizes[COLUMNS].of,
                             .type = loaded->type,
                             .symmetry = loaded->symmetry};
  const c_bsm_input input = {.size = sizeof input,
                             .count = loaded->blocks.count,
                             .row_starts = loaded->blocks.row_starts,
                             .columns = loaded->blocks.columns,
                             .values = loaded->blocks.values,
                             .elements = loaded->blocks.elements};
  c_bsm_matrix matrix = NULL;
  TRY(c_bsm_create(call->device, &shape, &matrix));
  c_acc_status status = c_bsm_set(matrix, &input, call->stream);
  if (status == C_ACC_SUCCESS) status = c_acc_stream_synchronize(call->stream);
  if (status == C_ACC_SUCCESS)
    *result = matrix;
  else
    c_bsm_destroy(matrix);
  return status;
}

static c_acc_status read_matrix(const struct call *call, const c_bsm_file *theirs,
                                c_bsm_matrix *matrix) {
  c_bsm_file file;
  TRY(input_read_struct("file", theirs, &file, sizeof file));
  if (!file.path) return FAIL(C_ACC_ERROR_ARGUMENT, "file->path is NULL");
  if (!matrix) return FAIL(C_ACC_ERROR_ARGUMENT, "matrix is NULL");
  /* Linux grants memory that it does not have, and ends the process when that is used. */
  const int64_t most_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
  struct loaded loaded;
  c_acc_status status = load_file(&file, most_bytes, &loaded);
  if (status == C_ACC_SUCCESS) status = named(file.path, upload(call, &loaded, matrix));
  loaded_destroy(&loaded);
  return status;
}

c_acc_status c_bsm_read(const c_bsm_file *file, c_bsm_matrix *matrix, c_acc_stream stream) {
  PROFILE_BEGIN();
  struct call call;
  c_acc_status status = call_begin(stream, &call);
  if (status == C_ACC_SUCCESS) status = call_end(&call, read_matrix(&call, file, matrix));
  PROFILE_END();
  return named(__func__, status);
}
