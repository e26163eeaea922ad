/* A warp's piece of C, of WARP_M by WARP_N elements, which it sums up in registers. This knows
 * nothing of stacks, so other libraries use it too.
 *
 * The host defines REAL, REAL_BYTES and PARTS for element.h, and TILE, ROWS and COLUMNS for tile.h.
 */
#ifndef SMM_KERNELS_WARP_H
#define SMM_KERNELS_WARP_H

#include "element.h"
#include "tile.h"

#define WARP_M (ROWS * FRAGMENT_M)
#define WARP_N (COLUMNS * FRAGMENT_N)

/* A lane's elements of the fragments for one step along k. */
typedef struct {
  element a[ROWS], b[COLUMNS];
} fragments;

typedef struct {
  tile_real part[PARTS][ROWS * COLUMNS * SUMS];
} sums;

C_ACC_FUNCTION void sums_clear(sums *piece) {
  const sums zero = {{{0}}};
  *piece = zero;
}

/* All lanes call this together. Only the first `rows` and `columns` of the piece need to be right,
 * and the products in `skipped` are left out, as in tile_multiply. */
C_ACC_FUNCTION void sums_add_product(sums *piece, const fragments *step, int rows, int columns,
                                     unsigned skipped) {
  /* (x + iy)(u + iv) = xu - yv + i(xv + yu) */
  UNROLL
  for (int p = 0; p < PARTS; ++p) {
    UNROLL
    for (int q = 0; q < PARTS; ++q) {
      tile_real a[ROWS], b[COLUMNS];
      UNROLL
      for (int i = 0; i < ROWS; ++i) a[i] = step->a[i].part[p];
      UNROLL
      for (int j = 0; j < COLUMNS; ++j) b[j] = p && q ? -step->b[j].part[q] : step->b[j].part[q];
      tile_multiply(piece->part[p ^ q], a, b, rows, columns, skipped);
    }
  }
}

/* The lane's sum `s` of product (i, j). tile_sum_row and tile_sum_column say where it belongs. */
C_ACC_FUNCTION element sums_at(const sums *piece, int i, int j, int s) {
  element value;
  UNROLL
  for (int p = 0; p < PARTS; ++p) value.part[p] = SUMS_AT(piece->part[p], i, j)[s];
  return value;
}

#endif
