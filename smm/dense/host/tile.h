/* One thread's part of a dense product on the host, after Goto and van de Geijn: blocks of A and B
 * are packed in the order in which a kernel that keeps a patch of C in registers reads them. */
#ifndef SMM_DENSE_HOST_TILE_H
#define SMM_DENSE_HOST_TILE_H

#include "smm/dense/product.h"

/* In reals. A block of A stays in L2, and a strip of B, which is as wide as a patch, in L1. */
enum {
  BLOCK_ROWS = 128,
  BLOCK_DEPTH = 256,
  PATCH_COLUMNS = 6,
  MOST_TILE_M = 1024,
  MOST_TILE_N = 128 * PATCH_COLUMNS,
  PACK_BYTES = (BLOCK_ROWS + MOST_TILE_N) * BLOCK_DEPTH * sizeof(double)
};

/* For a single product of at most MOST_TILE_N columns, real or complex. `packs` has PACK_BYTES. */
void multiply_double_tile(const struct product *tile, void *packs);
void multiply_float_tile(const struct product *tile, void *packs);

#endif
