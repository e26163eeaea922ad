/* Lists the tiles and the blocks that are computed, and gives each block room for its values. A
 * group takes a tile, and has a thread for each pair of a row member and a column member.
 * `measures` has been scanned. layout.h says what a destination is. */
#include "tile_list.h"

/* Tiles are computed column by column through so many bands of rows. Those that run at the same
 * time then form a patch of C, and find each other's panels in L2. */
enum { BANDS_TOGETHER = 8 };

/* Gives each tile its turn in that order. Here a thread takes a tile. */
C_ACC_KERNEL void bsm_order_tiles(C_ACC_GLOBAL const c_tile *tiles,
                                  C_ACC_GLOBAL const c_acc_int64 *tile_starts,
                                  C_ACC_GLOBAL int *turns, batch_shape batch) {
  const int index = c_acc_global_index(0);
  if (index >= batch.tiles) return;
  const tile_list list = {tiles, tile_starts, batch};
  const c_tile tile = tiles[index];
  const int first = tile.row_band - (tile.row_band - batch.first_band) % BANDS_TOGETHER;
  int turn = first_tile_of(list, first);
  for (int other = first; other < MIN(first + BANDS_TOGETHER, batch.end_band); ++other)
    turn += find_tile(list, other, tile.column_band + (other < tile.row_band)) -
            first_tile_of(list, other);
  turns[index] = turn;
}

/* One pair of members of a tile. */
typedef struct {
  member row, column;
  bool is_wanted;
} pairing;

C_ACC_FUNCTION pairing own_pairing(C_ACC_GLOBAL const band *row_bands,
                                   C_ACC_GLOBAL const band *column_bands,
                                   C_ACC_GLOBAL const unsigned short *wanted, c_tile tile,
                                   batch_shape batch) {
  const int i = c_acc_thread_index(0) / batch.column_members;
  const int j = c_acc_thread_index(0) % batch.column_members;
  const pairing own = {
      row_bands[tile.row_band / batch.slabs].members[i % BAND_MEMBERS],
      column_bands[tile.column_band].members[j],
      i < batch.row_members &&
          (wanted[(c_acc_int64)c_acc_group_index(0) * batch.row_members + i] >> j & 1)};
  return own;
}

/* Sets the destination of each block's first piece, and clears the counter of bsm_staged. */
C_ACC_KERNEL void
bsm_list_blocks(C_ACC_GLOBAL const band *row_bands, C_ACC_GLOBAL const band *column_bands,
                C_ACC_GLOBAL const c_tile *tiles, C_ACC_GLOBAL const unsigned short *wanted,
                C_ACC_GLOBAL const int *turns, C_ACC_GLOBAL const c_acc_int64 *measures,
                C_ACC_GLOBAL c_tile *live_tiles, C_ACC_GLOBAL c_acc_int64 *destinations,
                C_ACC_GLOBAL int *rows, C_ACC_GLOBAL int *columns,
                C_ACC_GLOBAL c_acc_int64 *offsets, C_ACC_GLOBAL int *next_tile, batch_shape batch) {
  C_ACC_SHARED c_acc_int64 scratch[C_ACC_GROUP_SCRATCH(BAND_MEMBERS * BAND_MEMBERS)];
  const int thread = c_acc_thread_index(0), turn = turns[c_acc_group_index(0)];
  const c_tile tile = tiles[c_acc_group_index(0)];
  const pairing own = own_pairing(row_bands, column_bands, wanted, tile, batch);
  const bool is_first = own.is_wanted && own.row.start == 0 && own.column.start == 0;
  c_acc_int64 total = 0; /* The blocks and their elements share one scan. */
  const c_acc_int64 before = c_acc_group_scan_int64(
      is_first ? 1 + ((c_acc_int64)(own.row.edge * own.column.edge) << 10) : 0, scratch, &total);

  const c_acc_int64 live = measures[measure_at(batch, TILE_IS_LIVE, turn)];
  if (live == measures[measure_at(batch, TILE_IS_LIVE, turn + 1)]) return;
  const c_acc_int64 block = measures[measure_at(batch, TILE_BLOCKS, turn)] + (before & 1023);
  const c_acc_int64 offset = measures[measure_at(batch, TILE_ELEMENTS, turn)] + (before >> 10);
  const c_tile computed = {tile.row_band / batch.slabs, tile.column_band, tile.first_step,
                           tile.steps};
  if (thread == 0) live_tiles[live] = computed;
  if (thread == 0 && live == 0) *next_tile = 0;
  if (thread < DESTINATION_PITCH(batch))
    destinations[live * DESTINATION_PITCH(batch) + thread] =
        is_first ? offset | block << OFFSET_BITS : -1;
  if (!is_first) return;
  rows[block] = own.row.block;
  columns[block] = own.column.block;
  offsets[block] = offset;
}

/* Copies that to the block's other pieces. All pieces have the weights of the block, so the first
 * one is wanted if any is. The tables of pieces are those of panels.cl. */
C_ACC_KERNEL void
bsm_link_pieces(C_ACC_GLOBAL const band *row_bands, C_ACC_GLOBAL const band *column_bands,
                C_ACC_GLOBAL const c_tile *tiles, C_ACC_GLOBAL const unsigned short *wanted,
                C_ACC_GLOBAL const int *turns, C_ACC_GLOBAL const c_acc_int64 *measures,
                C_ACC_GLOBAL const c_acc_int64 *tile_starts,
                C_ACC_GLOBAL const int *row_piece_starts, C_ACC_GLOBAL const int *row_piece_places,
                C_ACC_GLOBAL const int *column_piece_starts,
                C_ACC_GLOBAL const int *column_piece_places, C_ACC_GLOBAL c_acc_int64 *destinations,
                batch_shape batch) {
  const int index = c_acc_group_index(0);
  const pairing own = own_pairing(row_bands, column_bands, wanted, tiles[index], batch);
  if (!own.is_wanted || (own.row.start == 0 && own.column.start == 0)) return;
  const int row = row_piece_places[row_piece_starts[own.row.block]];
  const int column = column_piece_places[column_piece_starts[own.column.block]];
  const tile_list list = {tiles, tile_starts, batch};
  const int slab = tiles[index].row_band % batch.slabs;
  const int first = find_tile(list, row / BAND_MEMBERS * batch.slabs + slab, column / BAND_MEMBERS);
  const c_acc_int64 from = measures[measure_at(batch, TILE_IS_LIVE, turns[first])];
  const c_acc_int64 to = measures[measure_at(batch, TILE_IS_LIVE, turns[index])];
  destinations[to * DESTINATION_PITCH(batch) + c_acc_thread_index(0)] =
      destinations[from * DESTINATION_PITCH(batch) + row % BAND_MEMBERS * batch.column_members +
                   column % BAND_MEMBERS];
}
