/* What all of c_bsm's kernels use. */
#ifndef BSM_KERNELS_BASICS_H
#define BSM_KERNELS_BASICS_H

#include "c_acc_primitives.h"
#include "layout.h"
#include "smm/kernels/macros.h"

/* The type of norms. They are never squared, so that they have the range of the elements. */
#if C_ACC_HAS_DOUBLE
typedef double magnitude;
#  define LEAST_MAGNITUDE 0x1p-1022
#  define GREATEST_MAGNITUDE 0x1p1023
#else
typedef float magnitude;
#  define LEAST_MAGNITUDE 0x1p-126f
#  define GREATEST_MAGNITUDE 0x1p127f
#endif

/* Lets the threads of a group take the indices from `first` up to `end` in turn. */
#define FOR_EACH_IN_GROUP(index, first, end)                                                       \
  NO_UNROLL                                                                                        \
  for (int index = (first) + c_acc_thread_index(0); index < (end); index += c_acc_thread_count(0))

/* The last of `count` ranges that starts at or before `position`. With bad starts it is some range,
 * or 0. */
C_ACC_FUNCTION int range_at(C_ACC_GLOBAL const c_acc_int64 *starts, int count,
                            c_acc_int64 position) {
  int low = 0;
  for (int high = count - 1; low < high;) {
    const int middle = high - (high - low) / 2;
    if (starts[middle] <= position)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

/* The place of block (row, column) in compressed rows with ascending columns, or -1. */
C_ACC_FUNCTION int find_block(C_ACC_GLOBAL const c_acc_int64 *row_starts,
                              C_ACC_GLOBAL const int *columns, int row, int column) {
  const int end = row_starts[row + 1];
  int low = row_starts[row];
  for (int high = end; low < high;) {
    const int middle = low + (high - low) / 2;
    if (columns[middle] < column)
      low = middle + 1;
    else
      high = middle;
  }
  return low < end && columns[low] == column ? low : -1;
}

/* The same, but below the diagonal of a stored triangle it finds the block's mirror image. */
C_ACC_FUNCTION int find_stored(C_ACC_GLOBAL const c_acc_int64 *row_starts,
                               C_ACC_GLOBAL const int *columns, int row, int column,
                               bool is_triangle) {
  const bool swaps = is_triangle && row > column;
  return find_block(row_starts, columns, swaps ? column : row, swaps ? row : column);
}

#endif
