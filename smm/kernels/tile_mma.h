/* The tile for NVIDIA's FP64 tensor cores. tile.h explains the names.
 *
 * sm_80 multiplies one pair of fragments at a time. sm_90 takes two fragments of A in the same
 * time, so rows go in pairs there. An odd last row pairs its columns instead, by computing the
 * transposed product: fragments of A and B have the same layout, so they can swap places. */
#ifndef SMM_KERNELS_TILE_MMA_H
#define SMM_KERNELS_TILE_MMA_H

#include "common/architectures.h"
#include "macros.h"
#include "tile_sums.h"

#define FRAGMENT_M MMA_FRAGMENT_M
#define FRAGMENT_N MMA_FRAGMENT_N
#define FRAGMENT_K MMA_FRAGMENT_K
#define LANES NVIDIA_LANES

typedef double tile_real;

/* A prelude that emulates the tensor cores defines the two instructions as functions itself. */
#ifdef C_ACC_EMULATED_MMA
#  define HAS_MMA_PAIRS (C_ACC_EMULATED_MMA >= 10 * MMA_PAIRS_SINCE)
#else
#  define HAS_MMA_PAIRS (C_ACC_PTX >= 10 * MMA_PAIRS_SINCE)

C_ACC_FUNCTION void mma_m8n8k4(double *sum, double left, double right) {
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(sum[0]), "+d"(sum[1])
               : "d"(left), "d"(right));
}

#  if HAS_MMA_PAIRS
C_ACC_FUNCTION void mma_m16n8k4(double *upper, double *lower, const double *left, double right) {
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
               "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
               : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
               : "d"(left[0]), "d"(left[1]), "d"(right));
}
#  endif
#endif

#define PAIRED_ROWS (HAS_MMA_PAIRS ? ROWS / 2 * 2 : 0)
#define PAIRED_COLUMNS (HAS_MMA_PAIRS ? COLUMNS / 2 * 2 : 0)

C_ACC_FUNCTION int tile_a_row(int lane) { return lane / 4; }
C_ACC_FUNCTION int tile_b_column(int lane) { return lane / 4; }
C_ACC_FUNCTION int tile_depth(int lane) { return lane % 4; }

C_ACC_FUNCTION int tile_sum_row(int lane, int i, int j, int s) {
  return i >= PAIRED_ROWS && j < PAIRED_COLUMNS ? lane % 4 * 2 + s : lane / 4;
}

C_ACC_FUNCTION int tile_sum_column(int lane, int i, int j, int s) {
  return i >= PAIRED_ROWS && j < PAIRED_COLUMNS ? lane / 4 : lane % 4 * 2 + s;
}

C_ACC_FUNCTION bool mma_is_needed(int i, int j, int rows, int columns) {
  return (i == 0 || i * FRAGMENT_M < rows) & (j == 0 || j * FRAGMENT_N < columns);
}

#if HAS_MMA_PAIRS
/* An instruction takes its time even if its predicate is false. So where the host has defined
 * OPERANDS_ARE_FINITE as 1, a skipped half is multiplied by zero instead. */
C_ACC_FUNCTION void mma_pair(double *upper, double *lower, const double *left, double right,
                             bool skips_upper, bool skips_lower) {
#  if OPERANDS_ARE_FINITE
  const double masked[] = {skips_upper ? 0 : left[0], skips_lower ? 0 : left[1]};
  mma_m16n8k4(upper, lower, masked, right);
#  else
  if (!skips_upper && !skips_lower) mma_m16n8k4(upper, lower, left, right);
  if (!skips_upper && skips_lower) mma_m8n8k4(upper, left[0], right);
  if (skips_upper && !skips_lower) mma_m8n8k4(lower, left[1], right);
#  endif
}
#endif

C_ACC_FUNCTION void tile_multiply(double *sums, const double *a, const double *b, int rows,
                                  int columns, unsigned skipped) {
#if HAS_MMA_PAIRS
  UNROLL
  for (int i = 0; i < PAIRED_ROWS; i += 2) {
    if (ARE_ROWS_SKIPPED(skipped, i, 2)) continue;
    UNROLL
    for (int j = 0; j < COLUMNS; ++j)
      if (mma_is_needed(i, j, rows, columns))
        mma_pair(SUMS_AT(sums, i, j), SUMS_AT(sums, i + 1, j), &a[i], b[j],
                 IS_SKIPPED(skipped, i, j), IS_SKIPPED(skipped, i + 1, j));
  }
#endif
  UNROLL
  for (int i = PAIRED_ROWS; i < ROWS; ++i) {
    if (ARE_ROWS_SKIPPED(skipped, i, 1)) continue;
#if HAS_MMA_PAIRS
    UNROLL
    for (int j = 0; j < PAIRED_COLUMNS; j += 2)
      if (mma_is_needed(i, j, rows, columns))
        mma_pair(SUMS_AT(sums, i, j), SUMS_AT(sums, i, j + 1), &b[j], a[i],
                 IS_SKIPPED(skipped, i, j), IS_SKIPPED(skipped, i, j + 1));
#endif
    UNROLL
    for (int j = PAIRED_COLUMNS; j < COLUMNS; ++j)
      if (mma_is_needed(i, j, rows, columns) && !IS_SKIPPED(skipped, i, j))
        mma_m8n8k4(SUMS_AT(sums, i, j), a[i], b[j]);
  }
}

#endif
