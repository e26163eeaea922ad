#include "storage.h"

#include "common/status.h"
#include "common/type.h"

#include <inttypes.h>

double storage_bytes(double blocks, double elements, c_smm_type type) {
  return blocks * (2 * sizeof(int32_t) + sizeof(int64_t)) + elements * type_bytes(type);
}

static c_acc_status allocate_arrays(struct call *call, int32_t block_rows, c_smm_type type,
                                    struct storage *storage) {
  if (type != INDEX_ONLY)
    TRY(call_allocate(call, C_ACC_MEMORY_DEVICE,
                      (size_t)storage->elements * (size_t)type_bytes(type), &storage->values));
  if (!storage->row_starts) TRY(ALLOCATE(call, storage->row_starts, block_rows + 1));
  TRY(ALLOCATE(call, storage->rows, storage->blocks));
  TRY(ALLOCATE(call, storage->columns, storage->blocks));
  return ALLOCATE(call, storage->offsets, storage->blocks);
}

c_acc_status storage_allocate(struct call *call, int32_t block_rows, c_smm_type type,
                              struct storage *storage) {
  if (storage->blocks > C_BSM_MAX_BLOCKS)
    return FAIL(C_ACC_ERROR_UNSUPPORTED,
                "the matrix would have %" PRId64 " blocks; the limit is %d", storage->blocks,
                C_BSM_MAX_BLOCKS);
  const c_acc_status status = allocate_arrays(call, block_rows, type, storage);
  if (status != C_ACC_ERROR_OUT_OF_MEMORY || type == INDEX_ONLY) return status;
  return FAIL(status, "%" PRId64 " blocks need %.0f bytes: %s", storage->blocks,
              storage_bytes((double)storage->blocks, (double)storage->elements, type),
              c_acc_error_message());
}

c_acc_status storage_make_empty(struct call *call, int32_t block_rows, struct storage *storage) {
  *storage = (struct storage){0};
  TRY(storage_allocate(call, block_rows, C_SMM_DOUBLE, storage));
  return c_acc_fill(storage->row_starts, 0, (size_t)(block_rows + 1) * sizeof *storage->row_starts,
                    call->stream);
}

c_acc_status storage_keep_only(struct call *call, size_t mark, const struct storage *storage) {
  const struct storage_arrays arrays = storage_arrays(storage);
  return call_free_since(call, mark, arrays.pointers, STORAGE_ARRAYS);
}

c_acc_status storage_free(struct call *call, const struct storage *storage) {
  const struct storage_arrays arrays = storage_arrays(storage);
  for (int i = 0; i < STORAGE_ARRAYS; ++i) TRY(call_free(call, arrays.pointers[i]));
  return C_ACC_SUCCESS;
}
