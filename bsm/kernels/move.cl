/* Copies given blocks to their places in a storage. The groups along axis 1 share a large block.
 * The host defines the type, as for element.h. */
#include "mirror.h"

enum { LOADS_IN_FLIGHT = 4 };

/* Without `values`, the blocks become zeros. A block whose row is negative is left out. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_move_blocks(C_ACC_GLOBAL const int *given_rows, C_ACC_GLOBAL const int *given_columns,
                    C_ACC_GLOBAL const c_acc_int64 *given_offsets,
                    C_ACC_GLOBAL const element *given_values, C_ACC_GLOBAL const int *places,
                    C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
                    C_ACC_GLOBAL const c_acc_int64 *offsets, C_ACC_GLOBAL element *values,
                    element scale, int is_scaled, int count, int team_threads) {
  const team mine = team_of(team_threads);
  if (mine.block >= count || given_rows[mine.block] < 0) return;
  const int length = row_sizes[given_rows[mine.block]] * column_sizes[given_columns[mine.block]];
  const c_acc_int64 from = given_offsets[mine.block];
  C_ACC_GLOBAL element *const to = values + offsets[places[mine.block]];
  const int stride = team_threads * c_acc_group_count(1);
  for (int first = c_acc_group_index(1) * team_threads + mine.thread; first < length;
       first += LOADS_IN_FLIGHT * stride) {
    element loaded[LOADS_IN_FLIGHT];
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int at = first + i * stride;
      loaded[i] = given_values && at < length ? given_values[from + at] : element_zero();
    }
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int at = first + i * stride;
      if (at < length) to[at] = is_scaled ? element_times(scale, loaded[i]) : loaded[i];
    }
  }
}

/* The same for a stored triangle. A block below the diagonal is stored as its mirror image, and one
 * on the diagonal takes all its elements from its upper half. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_fold_blocks(C_ACC_GLOBAL const int *given_rows, C_ACC_GLOBAL const int *given_columns,
                    C_ACC_GLOBAL const c_acc_int64 *given_offsets,
                    C_ACC_GLOBAL const element *given_values, C_ACC_GLOBAL const int *places,
                    C_ACC_GLOBAL const int *sizes, C_ACC_GLOBAL const c_acc_int64 *offsets,
                    C_ACC_GLOBAL element *values, element scale, int is_scaled, int count,
                    int team_threads, int symmetry) {
  const team mine = team_of(team_threads);
  if (mine.block >= count || given_rows[mine.block] < 0) return;
  const int row = given_rows[mine.block], column = given_columns[mine.block];
  const int height = sizes[MIN(row, column)], width = sizes[MAX(row, column)];
  const int length = height * width, stride = team_threads * c_acc_group_count(1);
  const c_acc_int64 from = given_offsets[mine.block];
  C_ACC_GLOBAL element *const to = values + offsets[places[mine.block]];
  for (int first = c_acc_group_index(1) * team_threads + mine.thread; first < length;
       first += LOADS_IN_FLIGHT * stride) {
    element loaded[LOADS_IN_FLIGHT];
    int images[LOADS_IN_FLIGHT]; /* the place in the mirror image, or -1 if that is not read */
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int at = first + i * stride, image = mirrored_place(at, height, width);
      images[i] = row > column || (row == column && image >= at) ? image : -1;
      loaded[i] = given_values && at < length ? given_values[from + (images[i] < 0 ? at : image)]
                                              : element_zero();
    }
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int at = first + i * stride;
      element value = is_scaled ? element_times(scale, loaded[i]) : loaded[i];
      if (images[i] >= 0) value = mirrored_value(value, symmetry);
      if (PARTS == 2 && symmetry == SYMMETRY_HERMITIAN && row == column && images[i] == at)
        value.part[PARTS - 1] = 0;
      if (at < length) to[at] = value;
    }
  }
}

/* Each block of the storage becomes the sum of the given blocks in its bucket, in their order. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_sum_blocks(C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL const int *items,
                   C_ACC_GLOBAL const c_acc_int64 *given_offsets,
                   C_ACC_GLOBAL const element *given_values, C_ACC_GLOBAL const int *rows,
                   C_ACC_GLOBAL const int *columns, C_ACC_GLOBAL const int *row_sizes,
                   C_ACC_GLOBAL const int *column_sizes, C_ACC_GLOBAL const c_acc_int64 *offsets,
                   C_ACC_GLOBAL element *values, int count, int team_threads) {
  const team mine = team_of(team_threads);
  if (mine.block >= count) return;
  const int length = row_sizes[rows[mine.block]] * column_sizes[columns[mine.block]];
  const int first = starts[mine.block], end = starts[mine.block + 1];
  for (int at = c_acc_group_index(1) * team_threads + mine.thread; at < length;
       at += team_threads * c_acc_group_count(1)) {
    element sum = given_values[given_offsets[items[first]] + at];
    for (int next = first + 1; next < end; ++next)
      sum = element_plus(sum, given_values[given_offsets[items[next]] + at]);
    values[offsets[mine.block] + at] = sum;
  }
}
