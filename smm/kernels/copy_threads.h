/* Fills stages with all threads of the group, an element at a time. It suits any tile and layout.
 *
 * The host defines THREADS, those in a group, and B_TRANSPOSED. */
#ifndef SMM_KERNELS_COPY_THREADS_H
#define SMM_KERNELS_COPY_THREADS_H

#include "copy_elements.h"

#define COPY_STATE_ELEMENTS 0

/* From columns of `height` that lie `stride` apart. */
C_ACC_FUNCTION void copy_columns(C_ACC_LOCAL element *to, C_ACC_GLOBAL const element *from,
                                 int height, int stride, int width, int thread) {
  const int steps = STEPS(width);
  NO_UNROLL
  for (int slice = 0; slice < FRAGMENT_K; ++slice) {
    const int count = MIN(steps, width - slice * steps) * height;
    UNROLL
    for (int at = 0; at < STEPS(PANEL) * height; at += THREADS) {
      const int gaps = (unsigned)(at + thread) / height * (stride - height);
      if (thread < count - at) copy_element((to + thread) + at, (from + (thread + gaps)) + at);
    }
    to += SLICE(height);
    from += steps * stride;
  }
}

C_ACC_FUNCTION void copy_setup(C_ACC_LOCAL element *state, int thread) {}

/* Starts to fill a stage, at `to`, with `width` columns of A and as many rows of B. */
C_ACC_FUNCTION void copy_start(C_ACC_LOCAL element *state, int stage, C_ACC_LOCAL element *to,
                               C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b,
                               int width, int thread) {
  copy_columns(to, a, TILE_M, M, width, thread);
  if (B_TRANSPOSED)
    copy_columns(to + A_ELEMENTS, b, TILE_N, N, width, thread);
  else
    copy_rows(to + A_ELEMENTS, b, width, thread);
}

/* Ends a turn of the ring, whether or not a copy was started in it. The thread's own part of the
 * oldest stage is then in place. */
C_ACC_FUNCTION void copy_end_turn(void) { copy_await_elements(); }

/* After a turn's barrier and this, the stage can be read. It comes after the next copy has started,
 * so that a late stage does not hold that up. */
C_ACC_FUNCTION void copy_await(C_ACC_LOCAL element *state, int stage, int lap) {}

/* Where a slice begins, counted from the start of its panel in the stage. */
C_ACC_FUNCTION int copy_slice_start(C_ACC_GLOBAL const element *panel, int tile, int height,
                                    int pitch, int width, int slice) {
  return slice * SLICE(pitch);
}

#endif
