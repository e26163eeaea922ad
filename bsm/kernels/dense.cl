/* For a small product of nearly full operands, whose time is that of its launches. Every band is
 * taken to have a panel at every k, and every tile a step for each. Nothing has to be counted, and
 * steps.cl still finds exactly the products that count. These kernels write what those of panels.cl
 * and tiles.cl would. */
#include "weights.h"

/* A thread takes one member of a panel, and looks its block up in the stored matrix. The members
 * are block rows of that if `are_rows`. For B, `keys` is NULL and a weight is a plain norm. The
 * blocks of a triangle are numbered as by bsm_unfold_index. */
C_ACC_KERNEL void
bsm_dense_panels(C_ACC_GLOBAL const band *bands, C_ACC_GLOBAL const c_acc_int64 *stored_starts,
                 C_ACC_GLOBAL const int *stored_columns, C_ACC_GLOBAL const c_acc_int64 *row_starts,
                 C_ACC_GLOBAL const magnitude *norms, C_ACC_GLOBAL const c_acc_int64 *starts,
                 C_ACC_GLOBAL c_acc_int64 *panel_starts, C_ACC_GLOBAL int *keys,
                 C_ACC_GLOBAL magnitude *weights, C_ACC_GLOBAL unsigned *sources, magnitude alpha,
                 unsigned quads_each, int members, int panels, int depth, int are_rows,
                 int is_triangle) {
  const int at = c_acc_global_index(0), panel = at / members, k = panel % depth;
  if (panel >= panels) return;
  const int own = bands[panel / depth].members[at % members].block;
  const int row = are_rows ? own : k, column = are_rows ? k : own;
  int block = own < 0 ? -1 : find_stored(stored_starts, stored_columns, row, column, is_triangle);
  if (is_triangle && block >= 0) block = 2 * block + (row > column);
  weights[at] = block < 0 ? ABSENT
                : keys    ? weight_in_a(norms[block], alpha, row_starts[own + 1] - row_starts[own])
                          : weight_of(norms[block]);
  sources[at] = block < 0 ? 0 : packed_start(starts, quads_each, block);
  if (!keys || at % members) return;
  keys[panel] = k;
  if (panel == 0) panel_starts[0] = 0;
  if (k == 0) panel_starts[panel / depth + 1] = panel + depth;
}

/* A thread takes a step. The tiles are computed in the order of their list. */
C_ACC_KERNEL void bsm_dense_tiles(C_ACC_GLOBAL c_acc_int64 *tile_starts, C_ACC_GLOBAL c_tile *tiles,
                                  C_ACC_GLOBAL c_acc_uint64 *unsorted, C_ACC_GLOBAL int *turns,
                                  batch_shape batch, int column_bands, int depth) {
  const int step = c_acc_global_index(0), index = step / depth, k = step % depth;
  if (index >= batch.tiles) return;
  const c_tile tile = {batch.first_band + index / column_bands, index % column_bands, step, depth};
  unsorted[step] = (c_acc_uint64)(tile.row_band * depth + k) << 32 | (tile.column_band * depth + k);
  if (k > 0) return;
  tiles[index] = tile;
  turns[index] = index;
  if (index == 0) tile_starts[tile.row_band] = tile.row_band * column_bands;
  if (tile.column_band == 0) tile_starts[tile.row_band + 1] = (tile.row_band + 1) * column_bands;
}
