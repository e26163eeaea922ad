/* Completes the computed blocks of C, and decides which blocks the result keeps. A block is dropped
 * by making its row negative. The host defines the type, as for element.h. */
#include "mirror.h"
#include "norm.h"

enum { LOADS_IN_FLIGHT = 4 };

/* The sum of the squares that this thread takes of a block. */
C_ACC_FUNCTION magnitude own_squares(team mine, C_ACC_GLOBAL const element *values, int length) {
  magnitude squares = 0;
  for (int first = mine.thread; first < length; first += LOADS_IN_FLIGHT * mine.threads) {
    element loaded[LOADS_IN_FLIGHT];
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int at = first + i * mine.threads;
      loaded[i] = at < length ? values[at] : element_zero();
    }
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) squares = add_square(squares, loaded[i]);
  }
  return squares;
}

/* Adds beta times its old values to each block, if `old_values` is given. Marks the old blocks that
 * have a computed one. With a symmetry, a block below the diagonal has its old one above it. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_filter_new(C_ACC_GLOBAL int *rows, C_ACC_GLOBAL const int *columns,
                   C_ACC_GLOBAL const c_acc_int64 *offsets, C_ACC_GLOBAL element *values,
                   C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
                   C_ACC_GLOBAL const c_acc_int64 *old_row_starts,
                   C_ACC_GLOBAL const int *old_columns, C_ACC_GLOBAL const c_acc_int64 *old_offsets,
                   C_ACC_GLOBAL const element *old_values, C_ACC_GLOBAL int *old_rows, element beta,
                   magnitude eps, int count, int team_threads, int symmetry) {
  C_ACC_SHARED magnitude scratch[GROUP_THREADS];
  const team mine = team_of(team_threads);
  const bool has_block = mine.block < count;
  const int row = has_block ? rows[mine.block] : 0, column = has_block ? columns[mine.block] : 0;
  const int length = has_block ? row_sizes[row] * column_sizes[column] : 0;
  const int old =
      has_block && old_rows ? find_stored(old_row_starts, old_columns, row, column, symmetry) : -1;
  const bool adds_old = old >= 0 && old_values, is_mirrored = symmetry && row > column;
  if (has_block) values += offsets[mine.block];
  if (adds_old) old_values += old_offsets[old];

  for (int at = mine.thread; at < length && adds_old && !is_mirrored; at += mine.threads)
    values[at] = element_plus(values[at], element_times(beta, old_values[at]));
  for (int at = mine.thread; at < length && adds_old && is_mirrored; at += mine.threads) {
    const element image = old_values[mirrored_place(at, row_sizes[row], column_sizes[column])];
    values[at] = element_plus(values[at], element_times(beta, mirrored_value(image, symmetry)));
  }
  const magnitude squares =
      team_sum(mine, own_squares(mine, values, eps > 0 ? length : 0), scratch);
  if (!has_block || mine.thread > 0) return;
  if (old >= 0) old_rows[old] = -1;
  if (norm_from(squares, values, length) < eps) rows[mine.block] = -1;
}

/* Drops the old blocks that are left, and whose norm times `scale` is below eps. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_filter_old(C_ACC_GLOBAL int *rows, C_ACC_GLOBAL const int *columns,
                   C_ACC_GLOBAL const c_acc_int64 *offsets, C_ACC_GLOBAL const element *values,
                   C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
                   magnitude scale, magnitude eps, int count, int team_threads) {
  C_ACC_SHARED magnitude scratch[GROUP_THREADS];
  const team mine = team_of(team_threads);
  const int row = mine.block < count ? rows[mine.block] : -1;
  const int length = row >= 0 ? row_sizes[row] * column_sizes[columns[mine.block]] : 0;
  if (row >= 0) values += offsets[mine.block];
  const magnitude squares = team_sum(mine, own_squares(mine, values, length), scratch);
  if (row >= 0 && mine.thread == 0 && scale * norm_from(squares, values, length) < eps)
    rows[mine.block] = -1;
}
