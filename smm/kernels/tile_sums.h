/* How a lane stores its part of a warp's ROWS by COLUMNS products, with any tile. */
#ifndef SMM_KERNELS_TILE_SUMS_H
#define SMM_KERNELS_TILE_SUMS_H

#define SUMS (FRAGMENT_M * FRAGMENT_N / LANES)

/* The lane's sums of product (i, j). The array is flat, because NVIDIA's OpenCL cannot pass a
 * pointer to an array. */
#define SUMS_AT(sums, i, j) ((sums) + ((i)*COLUMNS + (j)) * SUMS)

/* The mask of tile_multiply. Only a warp with at most 32 products can skip any. */
#define IS_SKIPPED(skipped, i, j) ((skipped) >> ((i)*COLUMNS + (j)) % 32 & 1)
#define ARE_ROWS_SKIPPED(skipped, first, count)                                                    \
  ((skipped) && !(~(skipped) >> (first)*COLUMNS % 32 & ~0u >> (32 - (count)*COLUMNS) % 32))

#endif
