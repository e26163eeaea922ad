/* c_bsm_set on a device. The index is checked and sorted there, wherever it comes from. */
#include "assemble.h"
#include "blocks.h"
#include "bsm/base/input_error.h"
#include "bsm/device/transfer.h"
#include "common/status.h"

#include <string.h>

/* Four of these bytes make a place that no block has. */
enum { NO_FAULT_BYTE = 0x7f, NO_FAULT = 0x7f7f7f7f };
_Static_assert(NO_FAULT > C_BSM_MAX_BLOCKS, "a fault's place must be lower");

/* The client's index on the device, and the same in our numbering. */
struct index {
  const void *given_starts, *given_rows, *given_columns, *given_offsets;
  int32_t *rows, *columns;
  int64_t *offsets;
  int32_t faults[INPUT_FAULTS];
};

static c_acc_status borrow_index(struct call *call, const struct matrix *matrix,
                                 const c_bsm_input *input, struct index *index) {
  const size_t count = (size_t)input->count;
  const c_bsm_memory memory = input->index_memory;
  TRY(transfer_borrow(call, input->row_starts, memory,
                      (size_t)(matrix->rows.count + 1) * sizeof(int64_t), &index->given_starts));
  TRY(transfer_borrow(call, input->rows, memory, count * sizeof(int32_t), &index->given_rows));
  TRY(transfer_borrow(call, input->columns, memory, count * sizeof(int32_t),
                      &index->given_columns));
  return transfer_borrow(call, input->offsets, memory, count * sizeof(int64_t),
                         &index->given_offsets);
}

static c_acc_status read_index(struct launcher *launcher, const struct matrix *matrix,
                               const c_bsm_input *input, struct index *index) {
  struct call *call = launcher->call;
  const int64_t count = input->count, *faults = NULL;
  int64_t *packed = NULL;
  TRY(borrow_index(call, matrix, input, index));
  TRY(ALLOCATE(call, index->rows, count));
  TRY(ALLOCATE(call, index->columns, count));
  TRY(ALLOCATE(call, index->offsets, count));
  TRY(ALLOCATE(call, packed, count + 1));
  TRY(c_acc_fill(launcher->totals, NO_FAULT_BYTE, sizeof index->faults, call->stream));
  TRY(LAUNCH(launcher, KERNEL_READ_PLACES, thread_each(MAX(count, matrix->rows.count + 1)),
             ARRAY(index->given_starts), ARRAY(index->given_rows), ARRAY(index->given_columns),
             ARRAY(matrix->rows.sizes_on_device), ARRAY(matrix->columns.sizes_on_device),
             ARRAY(index->rows), ARRAY(index->columns), ARRAY(packed), ARRAY(launcher->totals),
             INT(count), INT(matrix->rows.count), INT(matrix->columns.count),
             INT(input->index_base), INT(matrix_is_triangle(matrix))));
  TRY(scan(launcher, packed, count, 1, NULL));
  TRY(LAUNCH(launcher, KERNEL_READ_OFFSETS, thread_each(count), ARRAY(index->given_offsets),
             ARRAY(index->rows), ARRAY(index->columns), ARRAY(packed), ARRAY(index->offsets),
             ARRAY(launcher->totals), INT64(input->values ? input->elements : -1), INT(count),
             INT(input->index_base)));
  TRY(read_totals(launcher, INPUT_FAULTS / 2, &faults));
  memcpy(index->faults, faults, sizeof index->faults);
  return call_free(call, packed);
}

static c_acc_status refuse_faults(const struct call *call, const struct matrix *matrix,
                                  const c_bsm_input *input, const struct index *index) {
  const int32_t *faults = index->faults;
  if (faults[FAULT_ROW_START] != NO_FAULT) {
    int64_t start = 0;
    TRY(c_acc_copy_to_host(&start, (const int64_t *)index->given_starts + faults[FAULT_ROW_START],
                           sizeof start, call->stream));
    return refuse_row_start(matrix, input, faults[FAULT_ROW_START], start);
  }
  const int32_t at = faults[faults[FAULT_PLACE] != NO_FAULT ? FAULT_PLACE : FAULT_OFFSET];
  if (at == NO_FAULT) return C_ACC_SUCCESS;
  uint32_t row = 0, column = 0;
  uint64_t offset = 0;
  TRY(c_acc_copy_to_host(&row, index->rows + at, sizeof row, call->stream));
  TRY(c_acc_copy_to_host(&column, index->columns + at, sizeof column, call->stream));
  TRY(c_acc_copy_to_host(&offset, index->offsets + at, sizeof offset, call->stream));
  const uint32_t base = (uint32_t)input->index_base;
  return refuse_block(matrix, input, at, (int32_t)(row + base), (int32_t)(column + base),
                      (int64_t)(offset + base));
}

c_acc_status device_set(struct call *call, const struct matrix *matrix, const c_bsm_input *input,
                        struct storage *storage) {
  struct launcher launcher;
  struct index index;
  TRY(launcher_begin(call, matrix->type, &launcher));
  TRY(launcher_prepare(&launcher,
                       PATTERN_KERNELS | KERNEL_BIT(READ_PLACES) | KERNEL_BIT(READ_OFFSETS)));
  TRY(read_index(&launcher, matrix, input, &index));
  TRY(refuse_faults(call, matrix, input, &index));

  struct block_list list = {input->count, index.rows, index.columns, index.offsets, NULL, NULL, 0};
  int32_t *places = NULL;
  TRY(assemble_pattern(&launcher, matrix, &list, storage, &places));
  const size_t element_bytes = (size_t)type_bytes(matrix->type);
  const size_t bytes = (size_t)storage->elements * element_bytes;
  if (!input->values || !bytes) return c_acc_fill(storage->values, 0, bytes, call->stream);
  if (index.faults[FAULT_UNSORTED] == NO_FAULT)
    return transfer_in(call, storage->values, input->values, input->value_memory, bytes);
  TRY(transfer_borrow(call, input->values, input->value_memory,
                      (size_t)input->elements * element_bytes, &list.values));
  return (storage->blocks < list.count ? sum_blocks : move_blocks)(&launcher, matrix, &list, places,
                                                                   storage);
}
