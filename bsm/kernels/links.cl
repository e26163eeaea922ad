/* Lists the blocks of a result, and where their elements come from. A thread takes a block, and
 * leaves it out by making its row negative. */
#include "basics.h"
#include "reading.h"

C_ACC_FUNCTION c_acc_int64 link_to(c_acc_int64 offset, int reading, bool is_mirrored) {
  const bool conjugates = reading & (is_mirrored ? CONJUGATES_MIRRORED : CONJUGATES_STORED);
  return offset | (c_acc_int64)conjugates << LINK_CONJUGATED_BIT |
         (c_acc_int64)is_mirrored << LINK_TRANSPOSED_BIT;
}

/* Lists one matrix from place `first` on, and links each block to the same block of the other
 * matrix too, unless other_reading is 0. A matrix that is seen in both ways takes two places for
 * each of its `count` blocks. Without own_rows, it is a diagonal of blocks of zeros. */
C_ACC_KERNEL void bsm_link_blocks(
    C_ACC_GLOBAL const int *own_rows, C_ACC_GLOBAL const int *own_columns,
    C_ACC_GLOBAL const c_acc_int64 *own_offsets, C_ACC_GLOBAL const c_acc_int64 *other_row_starts,
    C_ACC_GLOBAL const int *other_columns, C_ACC_GLOBAL const c_acc_int64 *other_offsets,
    C_ACC_GLOBAL int *rows, C_ACC_GLOBAL int *columns, C_ACC_GLOBAL c_acc_int64 *own_links,
    C_ACC_GLOBAL c_acc_int64 *other_links, int own_reading, int other_reading, int selection,
    int first, int count) {
  const c_acc_int64 at = c_acc_global_index(0);
  const bool is_seen_twice = (own_reading & READS_STORED) && (own_reading & READS_MIRRORED);
  if (at >= (c_acc_int64)count << is_seen_twice) return;
  const int block = at < count ? at : at - count;
  const bool is_mirrored = at >= count || !(own_reading & READS_STORED);
  const int row = !own_rows ? block : is_mirrored ? own_columns[block] : own_rows[block];
  const int column = !own_rows ? block : is_mirrored ? own_rows[block] : own_columns[block];

  const bool other_is_mirrored = (other_reading & READS_MIRRORED) && row > column;
  const int other =
      !other_reading ? -1
                     : find_block(other_row_starts, other_columns, other_is_mirrored ? column : row,
                                  other_is_mirrored ? row : column);
  const bool is_left_out =
      (at >= count && row == column) || (selection == SELECT_UPPER && row > column) ||
      (selection == SELECT_SHARED && other < 0) || (selection == SELECT_UNSHARED && other >= 0);
  rows[first + at] = is_left_out ? -1 : row;
  columns[first + at] = column;
  own_links[first + at] =
      own_rows ? link_to(own_offsets[block], own_reading, is_mirrored) : NO_LINK;
  other_links[first + at] =
      other < 0 ? NO_LINK : link_to(other_offsets[other], other_reading, other_is_mirrored);
}

typedef struct {
  int first, count;
} overlap;

/* The new block rows that an old one meets, or the same for columns. */
C_ACC_FUNCTION overlap overlap_of(C_ACC_GLOBAL const c_acc_int64 *old_starts, int old,
                                  C_ACC_GLOBAL const c_acc_int64 *new_starts, int new_count) {
  const c_acc_int64 start = old_starts[old], end = old_starts[old + 1];
  const int first = range_at(new_starts, new_count, start);
  const overlap found = {first,
                         start < end ? range_at(new_starts, new_count, end - 1) - first + 1 : 0};
  return found;
}

/* Lists each pair of an old block and a new one that overlap. It runs twice: first without `rows`,
 * with a thread for each old block, to count its pairs; and after a scan of those counts, with a
 * thread for each pair. */
C_ACC_KERNEL void
bsm_list_overlaps(C_ACC_GLOBAL const int *old_rows, C_ACC_GLOBAL const int *old_columns,
                  C_ACC_GLOBAL const c_acc_int64 *old_tops,
                  C_ACC_GLOBAL const c_acc_int64 *old_lefts, C_ACC_GLOBAL const c_acc_int64 *tops,
                  C_ACC_GLOBAL const c_acc_int64 *lefts, C_ACC_GLOBAL c_acc_int64 *pair_starts,
                  C_ACC_GLOBAL int *rows, C_ACC_GLOBAL int *columns, C_ACC_GLOBAL int *old_places,
                  int old_blocks, int block_rows, int block_columns) {
  const c_acc_int64 at = c_acc_global_index(0);
  if (at >= (rows ? pair_starts[old_blocks] : old_blocks)) return;
  const int old = rows ? range_at(pair_starts, old_blocks, at) : at;
  const overlap down = overlap_of(old_tops, old_rows[old], tops, block_rows);
  const overlap across = overlap_of(old_lefts, old_columns[old], lefts, block_columns);
  if (!rows) {
    pair_starts[old] = (c_acc_int64)down.count * across.count;
    return;
  }
  const int pair = at - pair_starts[old], width = MAX(across.count, 1);
  const int row = down.first + pair / width, column = across.first + pair % width;
  rows[at] = tops[row] < tops[row + 1] && lefts[column] < lefts[column + 1] ? row : -1;
  columns[at] = column;
  old_places[at] = old;
}
