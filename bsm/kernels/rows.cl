/* Makes compressed rows of blocks that are given in any order, and perhaps more than once. The
 * given blocks have been put in a bucket for each row, and a group takes one row. */
#define KEY_WINDOW 65536
#define KEY_THREADS ROW_THREADS
#include "key_set.h"

/* Counts each row's distinct blocks, and their elements, for a scan of two lists. */
C_ACC_KERNEL void C_ACC_BOUNDS(ROW_THREADS, 1)
    bsm_measure_rows(C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL const int *items,
                     C_ACC_GLOBAL const int *given_columns, C_ACC_GLOBAL const int *row_sizes,
                     C_ACC_GLOBAL const int *column_sizes, C_ACC_GLOBAL c_acc_int64 *measures,
                     int block_columns) {
  C_ACC_SHARED key_memory memory;
  C_ACC_SHARED c_acc_int64 scratch[C_ACC_GROUP_SCRATCH(ROW_THREADS)];
  const int row = c_acc_group_index(0), first = starts[row], end = starts[row + 1];
  c_acc_int64 width = 0;
  key_set set = key_set_of(&memory, 0, first < end ? block_columns : 0);
  do {
    key_set_open(&set);
    FOR_EACH_IN_GROUP(at, first, end) {
      const int column = given_columns[items[at]];
      if (key_set_add(&set, column)) width += column_sizes[column];
    }
    key_set_close(&set);
  } while (key_set_has_more(&set));
  width = c_acc_group_sum_int64(width, scratch);
  if (c_acc_thread_index(0) > 0) return;
  measures[row] = set.count;
  measures[c_acc_group_count(0) + 1 + row] = width * row_sizes[row];
}

/* Writes the index of a storage, and the place in it of each given block. */
C_ACC_KERNEL void C_ACC_BOUNDS(ROW_THREADS, 1)
    bsm_write_rows(C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL const int *items,
                   C_ACC_GLOBAL const int *given_columns, C_ACC_GLOBAL const int *row_sizes,
                   C_ACC_GLOBAL const int *column_sizes, C_ACC_GLOBAL const c_acc_int64 *measures,
                   C_ACC_GLOBAL int *rows, C_ACC_GLOBAL int *columns,
                   C_ACC_GLOBAL c_acc_int64 *offsets, C_ACC_GLOBAL int *places, int block_columns) {
  C_ACC_SHARED key_memory memory;
  const int row = c_acc_group_index(0), first = starts[row], end = starts[row + 1];
  const int row_start = measures[row], row_end = measures[row + 1];
  key_set set = key_set_of(&memory, 0, first < end ? block_columns : 0);
  do {
    key_set_open(&set);
    FOR_EACH_IN_GROUP(at, first, end) key_set_add(&set, given_columns[items[at]]);
    key_set_close(&set);
    FOR_EACH_IN_GROUP(at, first, end) {
      const int item = items[at], column = given_columns[item];
      if (!key_set_covers(&set, column)) continue;
      const int place = row_start + key_set_rank(&set, column);
      places[item] = place;
      columns[place] = column;
    }
  } while (key_set_has_more(&set));

  c_acc_barrier();
  const c_acc_int64 height = row_sizes[row];
  c_acc_int64 offset = measures[c_acc_group_count(0) + 1 + row];
  for (int round = row_start; round < row_end; round += ROW_THREADS) {
    const int place = round + c_acc_thread_index(0);
    int total = 0;
    const int before = c_acc_group_scan_int(place < row_end ? column_sizes[columns[place]] : 0,
                                            memory.scratch, &total);
    if (place < row_end) {
      rows[place] = row;
      offsets[place] = offset + before * height;
    }
    offset += total * height;
  }
}
