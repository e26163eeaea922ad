/* The mixed kernel, for any shapes: the direct kernel's method, with sizes that it learns as it
 * runs. A group takes a share of the stack, a window at a time. TEAM of its warps take a part of
 * the window, and the tiles of that in turn with the same warps of job.teams groups.
 *
 * Besides what the headers need, the host defines TEAM, the THREADS in a group, and the GROUPS on a
 * compute unit. */
#include "flush.h"
#include "overlap.h"
#include "panel.h"
#include "share.h"
#include "window.h"

#define WINDOW_ELEMENTS (DIVIDE_UP(sizeof(window), 16) * 16 / sizeof(element))

/* The sizes of the blocks, and how many rows and columns are left from the lane's first on. */
typedef struct {
  int m, n, k, rows, columns;
} bounds;

/* `a` and `b` point to the lane's first element, and `width` counts from there. What lies past the
 * blocks is zero. */
C_ACC_FUNCTION void load_guarded(fragments *panel, C_ACC_GLOBAL const element *a,
                                 C_ACC_GLOBAL const element *b, bounds size, int width) {
  UNROLL
  for (int s = 0; s < DEPTH; ++s) {
    const int k = s * FRAGMENT_K;
    UNROLL
    for (int i = 0; i < ROWS; ++i)
      panel[s].a[i] = load_if((k < width) & (i * FRAGMENT_M < size.rows), a + i * FRAGMENT_M);
    UNROLL
    for (int j = 0; j < COLUMNS; ++j)
      panel[s].b[j] = load_if((k < width) & (j * FRAGMENT_N < size.columns),
                              b + B_INDEX(0, j * FRAGMENT_N, size.n, size.k));
    a += FRAGMENT_K * size.m;
    b += B_INDEX(FRAGMENT_K, 0, size.n, size.k);
  }
}

/* The tile at `row` and `column` of a run's C block. */
C_ACC_FUNCTION void sum_tile(sums *piece, C_ACC_GLOBAL const element *a,
                             C_ACC_GLOBAL const element *b, C_ACC_LOCAL const task *run, int length,
                             int row, int column, int lane) {
  const int m = run->m, n = run->n, depth = tile_depth(lane);
  const int my_row = row + tile_a_row(lane), my_column = column + tile_b_column(lane);
  sums_clear(piece);
  NO_UNROLL
  for (int at = 0; at < length; ++at) {
    const bounds size = {m, n, (int)run[at].k, m - my_row, n - my_column};
    NO_UNROLL
    for (int k = 0; k < size.k; k += PANEL) {
      fragments panel[DEPTH];
      load_guarded(panel, a + run[at].a + (my_row + (k + depth) * m),
                   b + run[at].b + B_INDEX(k + depth, my_column, n, size.k), size,
                   size.k - k - depth);
      multiply_panel(piece, panel, size.k - k, m - row, n - column);
    }
  }
}

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, GROUPS)
    smm_mixed(C_ACC_GLOBAL const entry *entries, C_ACC_GLOBAL const entry *sorted,
              C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b, C_ACC_GLOBAL element *c,
              element alpha, work job, C_ACC_GLOBAL void *counters) {
  C_ACC_SHARED_BUFFER(element, shared);
  C_ACC_LOCAL window *const open = (C_ACC_LOCAL window *)shared;
  const unsigned thread = c_acc_thread_index(0), lane = thread % LANES, warp = thread / LANES;
  const int index = c_acc_group_index(0) / job.teams, part = warp / TEAM;
  const int first_turn = c_acc_group_index(0) % job.teams * TEAM + warp % TEAM;
  a -= job.index_base;
  b -= job.index_base;
  c -= job.index_base;

  overlap_begin(entries);
  const share mine = share_at(entries, sorted, job, index);

  c_acc_int64 products = 0;
  int turn = first_turn;
  NO_UNROLL
  for (int first = mine.first; first < mine.end; first += WINDOW) {
    const int count = MIN(WINDOW, mine.end - first), parts = THREADS / LANES / TEAM;
    window_fill(open, mine.entries + first, count, job, thread);
    const int end = window_cut(open, count, part + 1, parts);
    NO_UNROLL
    for (int at = window_cut(open, count, part, parts), length; at < end; at += length) {
      C_ACC_LOCAL const task *const run = open->entries + at;
      const int m = run->m, n = run->n;
      int depth = run->k;
      NO_UNROLL
      for (length = 1; at + length < end; depth += run[length++].k)
        if ((run[length].c != run->c) | (run[length].m != m) | (run[length].n != n)) break;
      products += (c_acc_int64)(m * n) * depth;

      if (DETERMINISTIC) turn = first_turn; /* so that one warp makes all additions to a tile */
      NO_UNROLL
      for (int column = 0; column < n && depth > 0; column += WARP_N) {
        NO_UNROLL
        for (int row = 0; row < m; row += WARP_M) {
          if (turn-- > 0) continue;
          turn = job.teams * TEAM - 1;
          sums piece;
          sum_tile(&piece, a, b, run, length, row, column, lane);
          const view wanted = {
              {0, MIN(m - row, WARP_M), 0, 0}, {0, MIN(n - column, WARP_N), 0, 0}, m};
          sums_flush(&piece, alpha, c + run->c + (row + column * m), wanted, lane,
                     shared + WINDOW_ELEMENTS + warp * GATHER_ELEMENTS);
        }
      }
    }
  }
  if (first_turn == 0 && lane == 0 && products) count_products(counters, index + part, products);
  overlap_end();
}
