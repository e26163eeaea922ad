/* The portable arithmetic: a group takes a tile, and each of its warps loads its fragments straight
 * from the packed operands. Warps share operands only through the caches. strip.h says what the
 * host defines. */
#define OPERAND C_ACC_GLOBAL
typedef c_acc_int64 operand_place;
#include "strip.h"

/* The panels and bands of one operand, for one step. */
typedef struct {
  C_ACC_GLOBAL const member *members;
  C_ACC_GLOBAL const slot *slots; /* the warp's */
  C_ACC_GLOBAL const unsigned *sources;
} side;

C_ACC_FUNCTION unsigned mask_of(C_ACC_GLOBAL const unsigned *row_masks,
                                C_ACC_GLOBAL const slot *rows, int first_column) {
  unsigned mask = 0;
  UNROLL
  for (int i = 0; i < ROWS; ++i)
    if (rows[i].member != NO_MEMBER)
      mask |= (row_masks[rows[i].member] >> first_column & ROW_MASK) << i * COLUMNS;
  return mask;
}

C_ACC_FUNCTION fragment_places places_of(side a, side b, unsigned mask, int depth, int k) {
  fragment_places at = {{0}, {0}, {0}};
  UNROLL
  for (int i = 0; i < ROWS; ++i) {
    if (!(mask & ROW_MASK << i * COLUMNS)) continue;
    const slot row = a.slots[i];
    const int within = piece_of_a(a.members[row.member], depth, k) + fragment_of_a(row);
    at.a[i] = ((operand_place)a.sources[row.member] + within) * QUAD_BYTES;
    at.a_quads[i] = row.quads;
  }
  UNROLL
  for (int j = 0; j < COLUMNS; ++j) {
    if (!(mask & COLUMN_MASK << j)) continue;
    const slot column = b.slots[j];
    const int within = piece_of_b(b.members[column.member], depth, k) +
                       fragment_of_b(column, depth_quads(depth, k));
    at.b[j] = ((operand_place)b.sources[column.member] + within) * QUAD_BYTES;
  }
  return at;
}

/* It takes the arguments of bsm_staged, and needs neither `next_tile` nor `tile_count`. */
C_ACC_KERNEL void C_ACC_BOUNDS(WARPS *LANES, 1)
    bsm_direct(C_ACC_GLOBAL const band *row_bands, C_ACC_GLOBAL const band *column_bands,
               C_ACC_GLOBAL const c_tile *tiles, C_ACC_GLOBAL const c_acc_int64 *destinations,
               C_ACC_GLOBAL const tile_step *steps, C_ACC_GLOBAL const unsigned *masks,
               C_ACC_GLOBAL const unsigned *a_sources, C_ACC_GLOBAL const unsigned *b_sources,
               C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b,
               C_ACC_GLOBAL element *c, C_ACC_GLOBAL int *c_rows, C_ACC_GLOBAL int *next_tile,
               element alpha, magnitude least_squares, batch_shape batch, int tile_count) {
  const int lane = c_acc_thread_index(0) % LANES;
  const int index = c_acc_group_index(0);
  const strips own = strips_of(c_acc_thread_index(0) / LANES);
  const c_tile tile = tiles[index];
  C_ACC_GLOBAL const band *const rows = &row_bands[tile.row_band];
  C_ACC_GLOBAL const band *const columns = &column_bands[tile.column_band];

  sums piece;
  sums_clear(&piece);
  for (c_acc_int64 s = tile.first_step; s < tile.first_step + tile.steps; ++s) {
    const tile_step step = steps[s];
    const unsigned mask = mask_of(masks + s * batch.row_members, rows->slots + own.row, own.column);
    if (!mask || !step.needed) continue;
    const side of_a = {rows->members, rows->slots + own.row,
                       a_sources + (c_acc_int64)step.a_panel * batch.row_members};
    const side of_b = {columns->members, columns->slots + own.column,
                       b_sources + (c_acc_int64)step.b_panel * batch.column_members};
    FOR_EACH_PIECE(k, step.depth) {
      multiply_pieces(&piece, a, b, places_of(of_a, of_b, mask, step.depth, k),
                      depth_quads(step.depth, k), mask, lane);
    }
  }
  const result to = {c, c_rows, alpha, least_squares, batch.column_members};
  const tile_targets targets = {rows->slots + own.row, columns->slots + own.column,
                                destinations + (c_acc_int64)index * DESTINATION_PITCH(batch)};
  store_sums(&piece, to, targets, lane);
}
