/* c_bsm_get on a device. */
#include "blocks.h"
#include "bsm/device/launcher.h"
#include "bsm/device/transfer.h"
#include "common/status.h"

static c_acc_status get_index(struct launcher *launcher, const c_bsm_output *output, void *theirs,
                              const void *ours, int64_t count, size_t bytes_each) {
  const size_t bytes = (size_t)count * bytes_each;
  if (!theirs) return C_ACC_SUCCESS;
  if (output->index_base) {
    void *shifted = NULL;
    TRY(call_allocate(launcher->call, C_ACC_MEMORY_DEVICE, bytes, &shifted));
    TRY(LAUNCH(launcher, KERNEL_ADD_ONE, thread_each(count), ARRAY(ours), ARRAY(shifted),
               INT(count), INT(bytes_each)));
    ours = shifted;
  }
  return transfer_out(launcher->call, theirs, output->index_memory, ours, bytes);
}

c_acc_status device_get(struct call *call, const struct matrix *matrix,
                        const c_bsm_output *output) {
  const struct storage *storage = &matrix->storage;
  struct launcher launcher;
  TRY(launcher_begin(call, matrix->type, &launcher));
  TRY(get_index(&launcher, output, output->row_starts, storage->row_starts, matrix->rows.count + 1,
                sizeof(int64_t)));
  TRY(get_index(&launcher, output, output->rows, storage->rows, storage->blocks, sizeof(int32_t)));
  TRY(get_index(&launcher, output, output->columns, storage->columns, storage->blocks,
                sizeof(int32_t)));
  TRY(get_index(&launcher, output, output->offsets, storage->offsets, storage->blocks,
                sizeof(int64_t)));
  if (!output->values) return C_ACC_SUCCESS;
  return transfer_out(call, output->values, output->value_memory, storage->values,
                      (size_t)storage->elements * (size_t)type_bytes(matrix->type));
}
