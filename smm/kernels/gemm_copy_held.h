/* Brings panels to shared memory on any device, with two STAGES. A thread loads its share of the
 * next panel into registers, and stores that only once it has multiplied the current one. What lies
 * outside the matrix becomes zero.
 *
 * panel_fetch starts to bring a panel, and panel_deliver stores what the thread holds of it. After
 * panels_await and a barrier, the oldest panel that was fetched can be read. */
#ifndef SMM_KERNELS_GEMM_COPY_HELD_H
#define SMM_KERNELS_GEMM_COPY_HELD_H

#include "gemm_panel.h"

typedef struct {
  element at[DIVIDE_UP(MAX(TILE_M, TILE_N) * PANEL, THREADS)];
} held_elements;

C_ACC_FUNCTION void panel_fetch(C_ACC_LOCAL element *to, const operand *from, int depth,
                                held_elements *held) {
  share mine = share_of(from, depth, 1);
  UNROLL
  for (int i = 0; i < DIVIDE_UP(from->edge * PANEL, THREADS); ++i) {
    held->at[i] = element_zero();
    if (mine.elements && i * mine.step < mine.inside) held->at[i] = *mine.from;
    mine.from += mine.step * from->leading;
  }
}

C_ACC_FUNCTION void panel_deliver(C_ACC_LOCAL element *to, const operand *from,
                                  const held_elements *held) {
  const share mine = share_of(from, PANEL, 1);
  UNROLL
  for (int i = 0; i < DIVIDE_UP(from->edge * PANEL, THREADS); ++i)
    if (share_has_line(from, mine, i * mine.step))
      to[mine.to + i * mine.step * LINE_PITCH(from->edge, from->runs_along_k)] = held->at[i];
}

C_ACC_FUNCTION void panels_await(void) {}

#endif
