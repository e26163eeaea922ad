/* Converts between the index of a stored triangle and that of the full matrix. A thread takes a
 * block. */
#include "basics.h"

/* Lists stored block b as number 2b, and its mirror image as 2b + 1. The two are then packed at the
 * same time, and share one read from memory. A diagonal block's image gets a negative row. */
C_ACC_KERNEL void bsm_unfold_index(C_ACC_GLOBAL const int *stored_rows,
                                   C_ACC_GLOBAL const int *stored_columns, C_ACC_GLOBAL int *rows,
                                   C_ACC_GLOBAL int *columns, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count) return;
  const int row = stored_rows[at / 2], column = stored_columns[at / 2];
  rows[at] = at % 2 == 0 ? row : row == column ? -1 : column;
  columns[at] = at % 2 == 0 ? column : row;
}

/* Replaces the blocks in the buckets of all rows by their columns. */
C_ACC_KERNEL void bsm_list_columns(C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL int *items,
                                   C_ACC_GLOBAL const int *columns, int block_rows) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at < starts[block_rows]) items[at] = columns[items[at]];
}

/* Gives a block below the diagonal the place of its mirror image. A negative row stays so. */
C_ACC_KERNEL void bsm_fold_index(C_ACC_GLOBAL const int *given_rows,
                                 C_ACC_GLOBAL const int *given_columns, C_ACC_GLOBAL int *rows,
                                 C_ACC_GLOBAL int *columns, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count) return;
  rows[at] = MIN(given_rows[at], given_columns[at]);
  columns[at] = MAX(given_rows[at], given_columns[at]);
}
