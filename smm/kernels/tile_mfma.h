/* The tile for AMD's FP64 matrix cores. tile.h explains the names.
 *
 * v_mfma_f64_16x16x4f64 spreads a row of its result over neighbouring lanes. So it is given B on
 * the left, and computes the transposed product: neighbouring lanes then hold a column of C. */
#ifndef SMM_KERNELS_TILE_MFMA_H
#define SMM_KERNELS_TILE_MFMA_H

#include "common/architectures.h"
#include "macros.h"
#include "tile_sums.h"

#define FRAGMENT_M MFMA_FRAGMENT_M
#define FRAGMENT_N MFMA_FRAGMENT_N
#define FRAGMENT_K MFMA_FRAGMENT_K
#define LANES MFMA_LANES

typedef double tile_real;
typedef double mfma_sums __attribute__((vector_size(SUMS * sizeof(double))));

C_ACC_FUNCTION int tile_a_row(int lane) { return lane % 16; }
C_ACC_FUNCTION int tile_b_column(int lane) { return lane % 16; }
C_ACC_FUNCTION int tile_depth(int lane) { return lane / 16; }
C_ACC_FUNCTION int tile_sum_row(int lane, int i, int j, int s) { return lane % 16; }
C_ACC_FUNCTION int tile_sum_column(int lane, int i, int j, int s) { return lane / 16 + 4 * s; }

C_ACC_FUNCTION void tile_multiply(double *sums, const double *a, const double *b, int rows,
                                  int columns, unsigned skipped) {
  UNROLL
  for (int at = 0; at < ROWS * COLUMNS; ++at) {
    if (at / COLUMNS * FRAGMENT_M >= rows || at % COLUMNS * FRAGMENT_N >= columns) continue;
    if (IS_SKIPPED(skipped, at / COLUMNS, at % COLUMNS)) continue;
    double *const sum = SUMS_AT(sums, at / COLUMNS, at % COLUMNS);
    const mfma_sums before = {sum[0], sum[1], sum[2], sum[3]};
    const mfma_sums after =
        __builtin_amdgcn_mfma_f64_16x16x4f64(b[at % COLUMNS], a[at / COLUMNS], before, 0, 0, 0);
    UNROLL
    for (int s = 0; s < SUMS; ++s) sum[s] = after[s];
  }
}

#endif
