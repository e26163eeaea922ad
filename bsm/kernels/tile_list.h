/* Searches in the tiles of a batch, which are listed by band and then by ascending column band. */
#ifndef BSM_KERNELS_TILE_LIST_H
#define BSM_KERNELS_TILE_LIST_H

#include "basics.h"

typedef struct {
  C_ACC_GLOBAL const c_tile *tiles;
  C_ACC_GLOBAL const c_acc_int64 *starts; /* of each band's tiles, over all batches */
  batch_shape batch;
} tile_list;

C_ACC_FUNCTION int first_tile_of(tile_list list, int row_band) {
  return list.starts[row_band] - list.starts[list.batch.first_band];
}

/* The first tile of the band whose column band is not below the given one. */
C_ACC_FUNCTION int find_tile(tile_list list, int row_band, int column_band) {
  int low = first_tile_of(list, row_band);
  for (int high = first_tile_of(list, row_band + 1); low < high;) {
    const int middle = low + (high - low) / 2;
    if (list.tiles[middle].column_band < column_band)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Where a measure of the tile that is computed at `turn` is kept. */
C_ACC_FUNCTION c_acc_int64 measure_at(batch_shape batch, int measure, int turn) {
  return measure * (batch.tiles + (c_acc_int64)1) + turn;
}

#endif
