/* c_bsm_read. */
#include "bsm/ranks/collective.h"
#include "common/input_struct.h"
#include "common/profile.h"
#include "load.h"
#include "spread.h"

#include <unistd.h>

static c_acc_status upload(struct call *call, const struct loaded *loaded, c_bsm_ranks ranks,
                           c_bsm_matrix *matrix) {
  c_bsm_shape shape = {.size = sizeof shape,
                       .block_rows = loaded->sizes[ROWS].count,
                       .block_columns = loaded->sizes[COLUMNS].count,
                       .row_sizes = loaded->sizes[ROWS].of,
                       .column_sizes = loaded->sizes[COLUMNS].of,
                       .type = loaded->type,
                       .symmetry = loaded->symmetry,
                       .ranks = ranks};
  c_bsm_input input = {.size = sizeof input,
                       .count = loaded->blocks.count,
                       .row_starts = loaded->blocks.row_starts,
                       .columns = loaded->blocks.columns,
                       .values = loaded->blocks.values,
                       .elements = loaded->blocks.elements};
  if (call_is_shared(call)) TRY(spread(call, &shape, &input));
  TRY(c_bsm_create(call->device, &shape, matrix));
  TRY(c_bsm_set(*matrix, &input, call->stream));
  return c_acc_stream_synchronize(call->stream);
}

static c_acc_status read_matrix(struct call *call, const c_bsm_file *file, c_bsm_matrix *matrix) {
  if (!file->path) return FAIL(C_ACC_ERROR_ARGUMENT, "file->path is NULL");
  call->signature = hash_of(call->signature, file->path, strlen(file->path));
  /* Linux grants memory that it does not have, and ends the process when that is used. */
  const int64_t most_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
  struct loaded loaded = {0};
  c_acc_status status = call_rank(call) ? C_ACC_SUCCESS : load_file(file, most_bytes, &loaded);
  if (status == C_ACC_SUCCESS) status = checkpoint(call, NULL, 0);
  if (status == C_ACC_SUCCESS)
    status = named(file->path, upload(call, &loaded, file->ranks, matrix));
  loaded_destroy(&loaded);
  return status;
}

c_acc_status c_bsm_read(const c_bsm_file *file, c_bsm_matrix *matrix, c_acc_stream stream) {
  PROFILE_BEGIN();
  struct call call;
  c_bsm_file given = {0};
  c_bsm_matrix made = NULL;
  struct ranks *ranks = NULL;
  c_acc_status status = input_read_struct("file", file, &given, sizeof given);
  if (status == C_ACC_SUCCESS && given.ranks)
    status = ranks_get("file->ranks", given.ranks, &ranks);
  if (ranks) ++ranks->scopes;
  const c_acc_status begun = call_begin(stream, &call);
  status = collective_begin(&call, __func__, ranks, begun == C_ACC_SUCCESS ? status : begun);
  if (status == C_ACC_SUCCESS && !matrix) status = FAIL(C_ACC_ERROR_ARGUMENT, "matrix is NULL");
  if (status == C_ACC_SUCCESS) status = read_matrix(&call, &given, &made);
  status = call_end(&call, collective_agree(ranks, status));
  if (status == C_ACC_SUCCESS)
    *matrix = made;
  else
    matrix_withdraw(made);
  PROFILE_END();
  return named(__func__, status);
}
