/* Fills stages with the Tensor Memory Accelerator (TMA) of sm_90, which costs the warps nothing.
 * copy_threads.h explains the functions. The TMA moves whole, aligned units of 16 bytes, so a copy
 * is rounded out: it lands a few bytes in, and what lies around it is read but never used. A panel
 * of a B that is stored k x n would come in too many pieces, so the threads copy that.
 *
 * The host defines THREADS, those in a group, and B_TRANSPOSED. */
#ifndef SMM_KERNELS_COPY_BULK_H
#define SMM_KERNELS_COPY_BULK_H

#include "common/architectures.h"
#include "copy_elements.h"

#define COPY_STATE_ELEMENTS (BANK_ROW_BYTES / ELEMENT_BYTES) /* an mbarrier for each stage */

/* A panel comes in pieces: its columns, if the tile has only a part of each; else its slices; or
 * all of it, where the slices already start in different banks. */
#define IS_STAGGERED(width, height) (STEPS(width) * (height)*ELEMENT_BYTES % 64 == 32)
#define PIECES(tile, height)                                                                       \
  ((tile) < (height)                                                 ? PANEL                       \
   : IS_STAGGERED(PANEL, height) && IS_STAGGERED(LAST_WIDTH, height) ? 1                           \
                                                                     : FRAGMENT_K)
#define A_PIECES PIECES(TILE_M, M)
#define B_PIECES (B_TRANSPOSED ? PIECES(TILE_N, N) : 0)

C_ACC_FUNCTION unsigned stage_barrier(element *state, int stage) {
  return shared_address(state) + 8 * stage;
}

C_ACC_FUNCTION void copy_setup(element *state, int thread) {
  if (thread < STAGES) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(stage_barrier(state, thread)),
                 "n"(A_PIECES + B_PIECES)
                 : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  c_acc_barrier();
}

C_ACC_FUNCTION int misalignment(const element *address) {
  return (unsigned)(c_acc_uint64)address % BULK_UNIT_BYTES / ELEMENT_BYTES;
}

/* Where a piece goes in its panel of the stage, where it comes from, and its elements. */
typedef struct {
  int to, from, count;
} piece_of_panel;

C_ACC_FUNCTION piece_of_panel find_piece(const element *panel, int index, int tile, int height,
                                         int pitch, int width) {
  const int steps = STEPS(width);
  if (tile < height) {
    const int slice = index / steps, start = misalignment(panel + slice * steps * height);
    const piece_of_panel column = {slice * SLICE(pitch) + start + index % steps * pitch,
                                   index * height, index < width ? tile : 0};
    return column;
  }
  const int most = PIECES(tile, height) == 1 ? width : steps;
  const piece_of_panel slice = {index * SLICE(pitch), index * most * height,
                                MIN(most, width - index * most) * height};
  return slice;
}

C_ACC_FUNCTION void copy_start(element *state, int stage, element *to, const element *a,
                               const element *b, int width, int thread) {
  /* A warp issues its copies one after the other, so many are spread over the warps. */
  const int first =
      A_PIECES + B_PIECES > 8 ? thread % LANES * (THREADS / LANES) + thread / LANES : thread;
  UNROLL
  for (int turn = 0; turn < A_PIECES + B_PIECES; turn += THREADS) {
    const int index = turn + first;
    if (index >= A_PIECES + B_PIECES) break;
    const bool is_b = index >= A_PIECES;
    const piece_of_panel piece = is_b ? find_piece(b, index - A_PIECES, TILE_N, N, B_PITCH, width)
                                      : find_piece(a, index, TILE_M, M, A_PITCH, width);
    const c_acc_uint64 start = (c_acc_uint64)((is_b ? b : a) + piece.from);
    const unsigned bytes = piece.count > 0 ? rounded_out_bytes(start, piece.count) : 0;
    const unsigned barrier = stage_barrier(state, stage);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
    if (bytes)
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                   "[%0], [%1], %2, [%3];" ::"r"(
                       ROUNDED_DOWN(shared_address(to + (is_b ? A_ELEMENTS : 0) + piece.to))),
                   "l"(ROUNDED_DOWN(start)), "r"(bytes), "r"(barrier)
                   : "memory");
  }
  if (!B_TRANSPOSED) copy_rows(to + A_ELEMENTS, b, width, thread);
}

C_ACC_FUNCTION void copy_end_turn(void) {
  if (!B_TRANSPOSED) copy_await_elements();
}

C_ACC_FUNCTION void copy_await(element *state, int stage, int lap) {
  unsigned has_arrived;
  do {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                 "  selp.u32 %0, 1, 0, p; }"
                 : "=r"(has_arrived)
                 : "r"(stage_barrier(state, stage)), "r"(lap & 1)
                 : "memory");
  } while (!has_arrived);
}

C_ACC_FUNCTION int copy_slice_start(const element *panel, int tile, int height, int pitch,
                                    int width, int slice) {
  const int first = slice * STEPS(width) * height;
  if (tile == height && PIECES(tile, height) == 1) return misalignment(panel) + first;
  return misalignment(panel + first) + slice * SLICE(pitch);
}

#endif
