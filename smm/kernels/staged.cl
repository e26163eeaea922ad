/* The staged kernel, for larger blocks: a group takes a share of the stack and one tile of C.
 * Panels of A and B stream through shared memory, some stages ahead of the warps
 * that multiply them.
 *
 * Besides what the headers need, the host defines the THREADS in a group, the GROUPS on a compute
 * unit, and BULK, which is 1 if the TMA fills the stages. */
#include "flush.h"
#include "overlap.h"
#include "share.h"
#include "stage.h"

#if BULK
#  include "copy_bulk.h"
#else
#  include "copy_threads.h"
#endif

#define TILES_M DIVIDE_UP(M, TILE_M)
#define TILES (TILES_M * DIVIDE_UP(N, TILE_N))

/* A place in the stream of panels. `next` is read an entry early, to hide its latency. */
typedef struct {
  int at, k, stage;
  entry now, next;
} cursor;

C_ACC_FUNCTION int cursor_width(const cursor *place) {
  return K % PANEL == 0 ? PANEL : MIN(PANEL, K - place->k);
}

C_ACC_FUNCTION void cursor_advance(cursor *place, share mine) {
  place->stage = place->stage + 1 < STAGES ? place->stage + 1 : 0;
  place->k += PANEL;
  if (place->k < K) return;
  place->k = 0;
  place->at += 1;
  place->now = place->next;
  place->next = share_entry(mine, place->at + 1);
}

/* The steps that every slice of every panel has. Later ones need a guard. */
#define SURE_STEPS MAX(0, LAST_WIDTH - (FRAGMENT_K - 1) * STEPS(LAST_WIDTH))

/* Unrolled, a step's loads hide behind the products of the one before it. Complex steps have four
 * times the products, and no registers to spare. Guarded steps of doubles make ptxas spill, unless
 * a thread may have all 255 registers. */
#if PARTS == 2
#  define UNROLLED_STEPS 0
#elif REAL_BYTES == 8 && THREADS * GROUPS > 256
#  define UNROLLED_STEPS SURE_STEPS
#else
#  define UNROLLED_STEPS STEPS(PANEL)
#endif

/* Where the lane's element of B is, for fragment `j` and step `s`. `column` is the lane's in the
 * first fragment. With B stored k x n, lanes past the tile's edge repeat its last column. */
C_ACC_FUNCTION int b_place(int column, int j, int s) {
  if (B_TRANSPOSED) return column + (s * B_PITCH + j * FRAGMENT_N);
  const bool is_inside = (WARPS_N - 1) * WARP_N + (j + 1) * FRAGMENT_N <= TILE_N;
  const int first = j * FRAGMENT_N;
  return (is_inside ? column : MIN(column, TILE_N - 1 - first)) * B_PITCH + (first * B_PITCH + s);
}

/* Lanes past the tile's edge read what follows it, which only spoils sums that are never stored. */
C_ACC_FUNCTION void multiply_step(sums *piece, C_ACC_LOCAL const element *a,
                                  C_ACC_LOCAL const element *b, int column, int s, int my_steps) {
  const bool is_inside = K % FRAGMENT_K == 0 || s < SURE_STEPS || s < my_steps;
  fragments step;
  UNROLL
  for (int i = 0; i < ROWS; ++i)
    step.a[i] = is_inside ? a[s * A_PITCH + i * FRAGMENT_M] : element_zero();
  UNROLL
  for (int j = 0; j < COLUMNS; ++j)
    step.b[j] = is_inside ? b[b_place(column, j, s)] : element_zero();
  sums_add_product(piece, &step, WARP_M, WARP_N, 0);
}

C_ACC_FUNCTION void multiply_panel(sums *piece, C_ACC_LOCAL const element *a,
                                   C_ACC_LOCAL const element *b, int column, int width, int lane) {
  const int steps = STEPS(width), my_steps = width - tile_depth(lane) * steps;
  UNROLL
  for (int s = 0; s < UNROLLED_STEPS; ++s) {
    if (s >= STEPS(LAST_WIDTH) && s >= steps) break;
    multiply_step(piece, a, b, column, s, my_steps);
  }
  if (UNROLLED_STEPS == STEPS(PANEL)) return; /* the compiler cannot always tell */
  NO_UNROLL
  for (int s = UNROLLED_STEPS; s < steps; ++s) multiply_step(piece, a, b, column, s, my_steps);
}

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, GROUPS)
    smm_staged(C_ACC_GLOBAL const entry *entries, C_ACC_GLOBAL const entry *sorted,
               C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b,
               C_ACC_GLOBAL element *c, element alpha, work job) {
  C_ACC_SHARED_BUFFER(element, shared);
  C_ACC_LOCAL element *const stages = shared + COPY_STATE_ELEMENTS;
  const unsigned thread = c_acc_thread_index(0), group = c_acc_group_index(0);
  const int lane = thread % LANES, warp = thread / LANES;
  const cut rows = cut_at(group % TILES % TILES_M, TILE_M, M);
  const cut columns = cut_at(group % TILES / TILES_M, TILE_N, N);
  const int row = warp % WARPS_M * WARP_M, column = warp / WARPS_M % WARPS_N * WARP_N;
  const view wanted = {span_of(rows, TILE_M, M, row, (WARPS_M - 1) * WARP_M),
                       span_of(columns, TILE_N, N, column, (WARPS_N - 1) * WARP_N), M};
  a += rows.origin - job.index_base;
  b += B_INDEX(0, columns.origin, N, K) - job.index_base;
  c += rows.origin + row + (columns.origin + column) * M - job.index_base;

  copy_setup(shared, thread);
  overlap_begin(entries);
  const share mine = share_at(entries, sorted, job, group / TILES);
  if (mine.first >= mine.end) return;

  cursor copied = {mine.first, 0, 0, mine.entries[mine.first], share_entry(mine, mine.first + 1)};
  cursor used = copied;
  int head_start = STAGES - 1, lap = 0;
  while (used.at < mine.end) {
    const offset run = used.now.c;
    sums piece;
    sums_clear(&piece);
    NO_UNROLL
    do {
      copy_end_turn();
      c_acc_barrier(); /* all warps have left the stage that is refilled now */
      if (copied.at < mine.end) {
        copy_start(shared, copied.stage, stages + copied.stage * STAGE_ELEMENTS,
                   a + copied.now.a + copied.k * M, b + copied.now.b + B_INDEX(copied.k, 0, N, K),
                   cursor_width(&copied), thread);
        cursor_advance(&copied, mine);
      }
      if (head_start) {
        --head_start;
        continue;
      }

      const bool ends_run = used.k + PANEL >= K && (used.next.c != run || used.at + 1 == mine.end);
      prefetch_if(ends_run && thread == 0 && rows.origin == 0, c + run, M * TILE_N);
      const int width = cursor_width(&used), slice = tile_depth(lane);
      const int a_start =
          copy_slice_start(a + used.now.a + used.k * M, TILE_M, M, A_PITCH, width, slice);
      const int b_start = B_TRANSPOSED ? copy_slice_start(b + used.now.b + used.k * N, TILE_N, N,
                                                          B_PITCH, width, slice)
                                       : slice * B_COLUMN_SLICE;
      C_ACC_LOCAL const element *const stage = stages + used.stage * STAGE_ELEMENTS;
      copy_await(shared, used.stage, lap);
      multiply_panel(&piece, stage + a_start + row + tile_a_row(lane), stage + A_ELEMENTS + b_start,
                     column + tile_b_column(lane), width, lane);
      cursor_advance(&used, mine);
      lap += used.stage == 0;
    } while (used.at < mine.end && used.now.c == run);
    sums_flush(&piece, alpha, c + run, wanted, lane, 0);
  }
  overlap_end();
}
