#include "blocks.h"

#include "common/input.h"
#include "common/status.h"
#include "smm/base/lifecycle.h"

c_acc_status blocks_check_indices(const struct blocks *blocks, const char *name,
                                  const void *indices) {
  const size_t each = blocks->index_bytes;
  return input_check_array(name, indices, blocks->device, each, each * (size_t)blocks->given.count,
                           NULL);
}

c_acc_status blocks_read(const c_smm_blocks *theirs, c_acc_stream stream, struct blocks *blocks) {
  c_smm_blocks *given = &blocks->given;
  TRY(lifecycle_check());
  TRY(c_acc_stream_device(stream, &blocks->device));
  TRY(input_read_struct("blocks", theirs, given, sizeof *given));
  TRY(input_check_range("blocks->count", given->count, PTRDIFF_MAX / (int64_t)sizeof(int64_t)));
  TRY(input_check_range("blocks->type", (int)given->type, TYPE_COUNT - 1));
  TRY(input_check_range("blocks->index_base", given->index_base, 1));
  if (given->index_bytes != 0 && given->index_bytes != 4 && given->index_bytes != 8)
    return FAIL(C_ACC_ERROR_ARGUMENT, "blocks->index_bytes is %d; use 4 or 8", given->index_bytes);
  blocks->index_bytes = given->index_bytes == 8 ? sizeof(int64_t) : sizeof(int32_t);
  blocks->element_bytes = (size_t)type_bytes(given->type);
  return C_ACC_SUCCESS;
}
