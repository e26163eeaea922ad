/* Closes the gaps that dropped blocks leave in a list. A thread takes a block. */
#include "basics.h"

/* Counts the kept blocks, and their elements, for a scan of two lists. */
C_ACC_KERNEL void bsm_measure_kept(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
                                   C_ACC_GLOBAL const int *row_sizes,
                                   C_ACC_GLOBAL const int *column_sizes,
                                   C_ACC_GLOBAL c_acc_int64 *measures, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count) return;
  measures[at] = rows[at] >= 0;
  measures[count + 1 + at] = rows[at] >= 0 ? row_sizes[rows[at]] * column_sizes[columns[at]] : 0;
}

/* Writes the index of the shorter list, and the place in it of each kept block. */
C_ACC_KERNEL void bsm_list_kept(C_ACC_GLOBAL const int *given_rows,
                                C_ACC_GLOBAL const int *given_columns,
                                C_ACC_GLOBAL const c_acc_int64 *measures, C_ACC_GLOBAL int *rows,
                                C_ACC_GLOBAL int *columns, C_ACC_GLOBAL c_acc_int64 *offsets,
                                C_ACC_GLOBAL int *places, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= count || given_rows[at] < 0) return;
  const int place = measures[at];
  places[at] = place;
  rows[place] = given_rows[at];
  columns[place] = given_columns[at];
  offsets[place] = measures[count + 1 + at];
}
