/* Checks a client's index, and converts between its numbering and ours. A thread takes a block.
 * Each of the `faults` is lowered to the first place that has that fault. */
#include "basics.h"

C_ACC_FUNCTION bool is_bad_start(C_ACC_GLOBAL const c_acc_int64 *row_starts, int block_rows,
                                 c_acc_int64 row, c_acc_int64 count, int base) {
  const c_acc_int64 start = row_starts[row];
  return (row == 0 ? start != base : start < row_starts[row - 1]) ||
         (row == block_rows ? start != count + base : start > count + base);
}

/* Writes each block's row, column and number of elements. */
C_ACC_KERNEL void bsm_read_places(C_ACC_GLOBAL const c_acc_int64 *given_starts,
                                  C_ACC_GLOBAL const int *given_rows,
                                  C_ACC_GLOBAL const int *given_columns,
                                  C_ACC_GLOBAL const int *row_sizes,
                                  C_ACC_GLOBAL const int *column_sizes, C_ACC_GLOBAL int *rows,
                                  C_ACC_GLOBAL int *columns, C_ACC_GLOBAL c_acc_int64 *lengths,
                                  C_ACC_GLOBAL int *faults, int count, int block_rows,
                                  int block_columns, int base, int is_triangle) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (given_starts && at <= block_rows && is_bad_start(given_starts, block_rows, at, count, base))
    c_acc_atomic_min_int(&faults[FAULT_ROW_START], at);
  if (at >= count) return;
  const unsigned row = given_starts ? range_at(given_starts, block_rows, at + base)
                                    : (unsigned)given_rows[at] - base;
  const unsigned column = (unsigned)given_columns[at] - base;
  const bool is_inside = row < (unsigned)block_rows && column < (unsigned)block_columns &&
                         !(is_triangle && row > column);
  if (!is_inside) c_acc_atomic_min_int(&faults[FAULT_PLACE], at);
  rows[at] = row;
  columns[at] = column;
  lengths[at] = is_inside ? row_sizes[row] * column_sizes[column] : 0;
}

/* `packed` is the scan of the lengths. `elements` is negative if there are no values. A block that
 * is not where a storage would have it counts as unsorted, which is no error. */
C_ACC_KERNEL void bsm_read_offsets(C_ACC_GLOBAL const c_acc_int64 *given_offsets,
                                   C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
                                   C_ACC_GLOBAL const c_acc_int64 *packed,
                                   C_ACC_GLOBAL c_acc_int64 *offsets, C_ACC_GLOBAL int *faults,
                                   c_acc_int64 elements, int count, int base) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count) return;
  const c_acc_int64 length = packed[at + 1] - packed[at];
  const c_acc_int64 offset = given_offsets ? (c_acc_uint64)given_offsets[at] - base : packed[at];
  if (elements >= 0 && (offset < 0 || offset > elements - length))
    c_acc_atomic_min_int(&faults[FAULT_OFFSET], at);
  const bool ascends = at == 0 || rows[at - 1] < rows[at] ||
                       (rows[at - 1] == rows[at] && columns[at - 1] < columns[at]);
  if (!ascends || offset != packed[at]) c_acc_atomic_min_int(&faults[FAULT_UNSORTED], at);
  offsets[at] = offset;
}

/* For a client who counts from 1. */
C_ACC_KERNEL void bsm_add_one(C_ACC_GLOBAL const void *from, C_ACC_GLOBAL void *to, int count,
                              int bytes_each) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count) return;
  if (bytes_each == sizeof(int))
    ((C_ACC_GLOBAL int *)to)[at] = ((C_ACC_GLOBAL const int *)from)[at] + 1;
  else
    ((C_ACC_GLOBAL c_acc_int64 *)to)[at] = ((C_ACC_GLOBAL const c_acc_int64 *)from)[at] + 1;
}
