/* Copies into a stage by the group's threads, an element at a time.
 *
 * The host defines THREADS, those in a group. */
#ifndef SMM_KERNELS_COPY_ELEMENTS_H
#define SMM_KERNELS_COPY_ELEMENTS_H

#include "memory.h"
#include "stage.h"

C_ACC_FUNCTION void copy_element(C_ACC_LOCAL element *to, C_ACC_GLOBAL const element *from) {
#if ASYNC
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(shared_address(to)), "l"(from),
               "n"(ELEMENT_BYTES)
               : "memory");
#else
  *to = *from;
#endif
}

/* Copies a panel of a B that is stored k x n. A thread keeps to one of its rows. */
C_ACC_FUNCTION void copy_rows(C_ACC_LOCAL element *to, C_ACC_GLOBAL const element *from, int width,
                              int thread) {
  const int depth = (unsigned)thread % PANEL, first = (unsigned)thread / PANEL;
  if (depth >= width || first >= THREADS / PANEL) return;
  const int slice = width == PANEL ? depth / STEPS(PANEL) : depth / STEPS(LAST_WIDTH);
  to += first * B_PITCH + slice * B_COLUMN_SLICE + (depth - slice * STEPS(width));
  from += depth + first * K;
  UNROLL
  for (int column = 0; column < TILE_N; column += THREADS / PANEL)
    if (first < TILE_N - column) copy_element(to + column * B_PITCH, from + column * K);
}

/* Ends a turn of the ring. The elements that this thread has copied into the oldest stage are then
 * in place. */
C_ACC_FUNCTION void copy_await_elements(void) {
#if ASYNC
  asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
}

#endif
