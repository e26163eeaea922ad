/* Dense products of any sizes: single, batched or grouped. A group of threads computes one tile of
 * one C. It streams panels of A and B through shared memory, and each of its warps keeps a piece of
 * the tile in registers.
 *
 * Besides what gemm.h, gemm_panel.h and warp.h need, the host defines the THREADS in a group, the
 * GROUPS on a compute unit, the WARPS_M along a tile's rows (1, 2 or 4), the STAGES of shared
 * memory, and COPIES_ASYNC, which chooses how they are filled. */
#include "gemm.h"
#include "warp.h"

#if COPIES_ASYNC
#  include "gemm_copy_async.h"
#else
#  include "gemm_copy_held.h"
#endif

#define STEPS (PANEL / FRAGMENT_K) /* at least 2 */
#define A_ELEMENTS PANEL_ELEMENTS(TILE_M, IS_TRANSPOSED(TRANSA))
#define STAGE_ELEMENTS (A_ELEMENTS + PANEL_ELEMENTS(TILE_N, !IS_TRANSPOSED(TRANSB)))

/* Where a lane stands in its group's tile. */
typedef struct {
  int lane, row, column; /* the last two are those of its warp's piece */
} position;

/* A scheduler runs every fourth warp. Turning the rows by one after four warps lets the warps of
 * any one row, like those of any two columns, use all schedulers: at an edge, only they have work.
 */
C_ACC_FUNCTION position own_position(void) {
  const unsigned thread = c_acc_thread_index(0), warp = thread / LANES;
  const position mine = {(int)(thread % LANES), (int)((warp + warp / 4) % WARPS_M * WARP_M),
                         (int)(warp / WARPS_M * WARP_N)};
  return mine;
}

/* Starts to bring the next panel, if any of the `left` steps along k remain. */
C_ACC_FUNCTION void fetch(C_ACC_LOCAL element *to, operand *from, c_acc_int64 left,
                          held_elements *held) {
  if (left <= 0) return;
  panel_fetch(to, from, (int)MIN(left, PANEL), held);
  from->next += from->runs_along_k ? PANEL : PANEL * from->leading;
}

C_ACC_FUNCTION void load_fragments(fragments *step, C_ACC_LOCAL const element *stage,
                                   const operand *a, const operand *b, position mine, int depth) {
  const int own_depth = tile_depth(mine.lane);
  C_ACC_LOCAL const element *in_a =
      stage + panel_place(a, mine.row + tile_a_row(mine.lane), own_depth);
  C_ACC_LOCAL const element *in_b =
      stage + A_ELEMENTS + panel_place(b, mine.column + tile_b_column(mine.lane), own_depth);
  UNROLL
  for (int i = 0; i < ROWS; ++i) {
    const element stored = in_a[panel_place(a, i * FRAGMENT_M, depth)];
    step->a[i] = conjugated_for(TRANSA, stored);
  }
  UNROLL
  for (int j = 0; j < COLUMNS; ++j) {
    const element stored = in_b[panel_place(b, j * FRAGMENT_N, depth)];
    step->b[j] = conjugated_for(TRANSB, stored);
  }
}

/* The fragments of a step are loaded during the step before. So the barrier for the next stage
 * comes before a panel's last step, whose arithmetic hides the first loads from that stage. It also
 * frees the stage before, into which the next turn fetches. */
C_ACC_FUNCTION void multiply_panels(sums *piece, C_ACC_LOCAL element *stages, operand a, operand b,
                                    c_acc_int64 k, position mine) {
  const bool has_work = mine.row < a.extent && mine.column < b.extent;
  held_elements held_a, held_b;
  NO_UNROLL
  for (int stage = 0; stage < STAGES - 1; ++stage) {
    C_ACC_LOCAL element *filled = stages + stage * STAGE_ELEMENTS;
    fetch(filled, &a, k - stage * PANEL, &held_a);
    fetch(filled + A_ELEMENTS, &b, k - stage * PANEL, &held_b);
    if (k > 0) panel_deliver(filled, &a, &held_a);
    if (k > 0) panel_deliver(filled + A_ELEMENTS, &b, &held_b);
    panels_await();
  }
  c_acc_barrier();

  int read_at = 0, fill_at = (STAGES - 1) * STAGE_ELEMENTS;
  fragments steps[2];
  load_fragments(&steps[0], stages, &a, &b, mine, 0);
  NO_UNROLL
  for (c_acc_int64 left = k; left > 0; left -= PANEL) {
    const c_acc_int64 unfetched = left - (STAGES - 1) * PANEL;
    const int depth = has_work ? (int)MIN(left, PANEL) : 0;
    UNROLL
    for (int step = 0; step < STEPS - 1; ++step) {
      load_fragments(&steps[(step + 1) % 2], stages + read_at, &a, &b, mine,
                     (step + 1) * FRAGMENT_K);
      if (step == 0) fetch(stages + fill_at, &a, unfetched, &held_a);
      if (step == (COPIES_ASYNC && STEPS > 2))
        fetch(stages + fill_at + A_ELEMENTS, &b, unfetched, &held_b);
      if (step * FRAGMENT_K < depth) sums_add_product(piece, &steps[step % 2], WARP_M, WARP_N, 0);
    }
    if (unfetched > 0) panel_deliver(stages + fill_at, &a, &held_a);
    if (unfetched > 0) panel_deliver(stages + fill_at + A_ELEMENTS, &b, &held_b);
    panels_await();
    c_acc_barrier();
    fill_at = read_at;
    read_at = read_at == (STAGES - 1) * STAGE_ELEMENTS ? 0 : read_at + STAGE_ELEMENTS;
    load_fragments(&steps[0], stages + read_at, &a, &b, mine, 0);
    if ((STEPS - 1) * FRAGMENT_K < depth) sums_add_product(piece, &steps[1], WARP_M, WARP_N, 0);
  }
}

/* A column of fragments is read whole before any of it is written, so that its loads overlap. */
C_ACC_FUNCTION void store_piece(const sums *piece, C_ACC_GLOBAL element *c, gemm_sizes tile,
                                element alpha, element beta, position mine) {
  const int rows = (int)tile.m - mine.row, columns = (int)tile.n - mine.column;
  const bool reads_c = !element_is_zero(beta);
  c += mine.row + mine.column * tile.ldc;
  UNROLL
  for (int j = 0; j < COLUMNS; ++j) {
    element old[ROWS * SUMS];
    UNROLL
    for (int at = 0; at < 2 * ROWS * SUMS; ++at) {
      const int i = at / SUMS % ROWS, s = at % SUMS;
      const int row = i * FRAGMENT_M + tile_sum_row(mine.lane, i, j, s);
      const int column = j * FRAGMENT_N + tile_sum_column(mine.lane, i, j, s);
      const bool is_inside = row < rows && column < columns;
      C_ACC_GLOBAL element *place = c + column * tile.ldc + row;
      if (at < ROWS * SUMS) {
        old[at] = element_zero();
        if (is_inside && reads_c) old[at] = *place;
      } else if (is_inside) {
        *place = element_plus(element_times(alpha, sums_at(piece, i, j, s)),
                              element_times(beta, old[i * SUMS + s]));
      }
    }
  }
}

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, GROUPS)
    smm_gemm(C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b, C_ACC_GLOBAL element *c,
             C_ACC_GLOBAL const gemm_member *table, element alpha, element beta, gemm_sizes sizes,
             gemm_launch launch) {
  C_ACC_SHARED_BUFFER(element, stages);
  c_acc_await_previous();
  const gemm_tile tile = own_tile(sizes, launch, table);
  const position mine = own_position();
  const operand from_a = {a + tile.offsets.a, tile.sizes.lda, (int)tile.sizes.m, TILE_M,
                          IS_TRANSPOSED(TRANSA)};
  const operand from_b = {b + tile.offsets.b, tile.sizes.ldb, (int)tile.sizes.n, TILE_N,
                          !IS_TRANSPOSED(TRANSB)};
  sums piece;
  sums_clear(&piece);
  multiply_panels(&piece, stages, from_a, from_b, tile.sizes.k, mine);
  c_acc_admit_next();
  store_piece(&piece, c + tile.offsets.c, tile.sizes, tile.sizes.k ? alpha : element_zero(), beta,
              mine);
}
