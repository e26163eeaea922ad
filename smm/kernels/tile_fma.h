/* The portable tile, in which each lane multiplies in its own registers. tile.h explains the names.
 */
#ifndef SMM_KERNELS_TILE_FMA_H
#define SMM_KERNELS_TILE_FMA_H

#include "common/architectures.h"
#include "element.h"
#include "tile_sums.h"

#define FRAGMENT_M FMA_FRAGMENT_M
#define FRAGMENT_N FMA_FRAGMENT_N
#define FRAGMENT_K FMA_FRAGMENT_K
#define LANES FMA_LANES

typedef real tile_real;

C_ACC_FUNCTION int tile_a_row(int lane) { return lane % FRAGMENT_M; }
C_ACC_FUNCTION int tile_b_column(int lane) { return lane / FRAGMENT_M; }
C_ACC_FUNCTION int tile_depth(int lane) { return 0; }
C_ACC_FUNCTION int tile_sum_row(int lane, int i, int j, int s) { return tile_a_row(lane); }
C_ACC_FUNCTION int tile_sum_column(int lane, int i, int j, int s) { return tile_b_column(lane); }

C_ACC_FUNCTION void tile_multiply(tile_real *sums, const tile_real *a, const tile_real *b, int rows,
                                  int columns, unsigned skipped) {
  UNROLL
  for (int i = 0; i < ROWS; ++i) {
    UNROLL
    for (int j = 0; j < COLUMNS; ++j)
      if (!IS_SKIPPED(skipped, i, j)) *SUMS_AT(sums, i, j) += a[i] * b[j];
  }
}

#endif
