/* A team's Frobenius norm of a block, without overflow or underflow. */
#ifndef BSM_KERNELS_NORM_H
#define BSM_KERNELS_NORM_H

#include "team.h"

#if C_ACC_HAS_DOUBLE
#  define SHUFFLE_MAGNITUDE c_acc_warp_shuffle_double
#  define LEAST_EXACT_SQUARES 0x1p-900 /* a smaller sum may have lost terms to underflow */
#else
#  define SHUFFLE_MAGNITUDE c_acc_warp_shuffle_float
#  define LEAST_EXACT_SQUARES 0x1p-70f
#endif

/* The sum is zero only if all elements are, even where their squares underflow. */
C_ACC_FUNCTION magnitude add_square(magnitude squares, element value) {
  UNROLL
  for (int p = 0; p < PARTS; ++p) {
    const magnitude part = value.part[p];
    squares += part * part + (part != 0 ? LEAST_MAGNITUDE : 0);
  }
  return squares;
}

/* All threads of the group call it, and each team's first thread gets the sum. That thread then
 * also sees what its team has written. `scratch` has room for GROUP_THREADS. */
C_ACC_FUNCTION magnitude team_sum(team mine, magnitude value, C_ACC_LOCAL magnitude *scratch) {
  for (int distance = 1; distance < MIN(mine.threads, C_ACC_WARP_THREADS); distance *= 2)
    value += SHUFFLE_MAGNITUDE(value, c_acc_lane_index() ^ distance);
  c_acc_warp_barrier();
  if (C_ACC_HAS_WARP && mine.threads <= C_ACC_WARP_THREADS) return value;
  scratch[c_acc_thread_index(0)] = value;
  c_acc_barrier();
  for (int at = C_ACC_WARP_THREADS; at < mine.threads && mine.thread == 0; at += C_ACC_WARP_THREADS)
    value += scratch[c_acc_thread_index(0) + at];
  return value;
}

/* The norm of the `count` elements whose squares were summed; infinite if one is a NaN. If the sum
 * has left the safe range, which is rare, this thread reads them again and scales them. */
C_ACC_FUNCTION magnitude norm_from(magnitude squares, C_ACC_GLOBAL const element *values,
                                   int count) {
  if (squares == 0 || (squares >= LEAST_EXACT_SQUARES && squares <= GREATEST_MAGNITUDE))
    return sqrt(squares);
  const magnitude infinite = GREATEST_MAGNITUDE * 2;
  if (squares != squares) return infinite;
  C_ACC_GLOBAL const real *const parts = (C_ACC_GLOBAL const real *)values;
  magnitude largest = 0, scaled = 0;
  NO_UNROLL
  for (int at = 0; at < count * PARTS; ++at) largest = fmax(largest, fabs((magnitude)parts[at]));
  if (largest == infinite) return infinite;
  NO_UNROLL
  for (int at = 0; at < count * PARTS; ++at) {
    const magnitude part = parts[at] / largest;
    scaled += part * part;
  }
  return largest * sqrt(scaled);
}

#endif
