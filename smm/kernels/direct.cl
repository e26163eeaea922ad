/* The direct kernel, for small blocks: a warp takes a share of the stack and one tile of C, and
 * loads its fragments straight from global memory. Warps never wait for each other. Those of a
 * group have neighbouring shares, so they find each other's A blocks in L1.
 *
 * Besides what the headers need, the host defines the shape M, N, K, the THREADS in a group, the
 * GROUPS on a compute unit, BATCH and AHEAD. The first panels of BATCH entries are loaded before
 * one is used. With AHEAD, they are even loaded before the entries in front of them are added to C.
 */
#include "common/architectures.h"
#include "flush.h"
#include "overlap.h"
#include "panel.h"
#include "share.h"

#define TILE_M MIN(M, WARP_M)
#define TILE_N MIN(N, WARP_N)
#define TILES_M DIVIDE_UP(M, TILE_M)
#define TILES (TILES_M * DIVIDE_UP(N, TILE_N))
#define LAST_PANEL ((K - 1) / PANEL * PANEL)

/* Columns that lie a multiple of BANK_ROW_BYTES apart all meet in the banks of L1. Every other lane
 * then loads two neighbouring fragments in the reverse order, which halves the conflicts. */
#define SWAPS(height, tile, fragment)                                                              \
  (FRAGMENT_K > 1 && (height)*ELEMENT_BYTES % BANK_ROW_BYTES == 0 &&                               \
   (fragment)*ELEMENT_BYTES < BANK_ROW_BYTES && (tile) % (2 * (fragment)) == 0)
#define SWAPS_A(lane) (SWAPS(M, TILE_M, FRAGMENT_M) && tile_depth(lane) % 2)
#define SWAPS_B(lane) (B_TRANSPOSED && SWAPS(N, TILE_N, FRAGMENT_N) && tile_depth(lane) % 2)

/* In a B that is stored k x n, those columns belong to one fragment. The lanes of four neighbouring
 * columns then load four neighbouring steps in four different orders. This says whether a lane
 * loads step `s` of a panel of `width` in place of the step that is `distance`, 1 or 2, away. */
C_ACC_FUNCTION bool swaps_steps(int s, int distance, int width, int lane) {
  const bool meets = !B_TRANSPOSED & (FRAGMENT_K > 1) & (K * ELEMENT_BYTES % BANK_ROW_BYTES == 0);
  return meets & (((s | (2 * distance - 1)) + 1) * FRAGMENT_K <= width) &
         ((tile_b_column(lane) & distance) != 0);
}

C_ACC_FUNCTION int step_shift(int s, int distance, int width, int lane) {
  return swaps_steps(s, distance, width, lane) ? (s & distance ? -distance : distance) : 0;
}

/* One step's `count` fragments of a tile. `place` is the lane's within a fragment, and `spacing`
 * that of two places in memory. Lanes past the tile's edge repeat its last place, which only spoils
 * sums that are never stored. An address is split into the lane's part, of which there are few, and
 * a constant. */
C_ACC_FUNCTION void load_fragments(element *to, int count, int size, int edge,
                                   C_ACC_GLOBAL const element *from, int own, int place,
                                   int spacing, bool is_swapped) {
  UNROLL
  for (int i = 0; i < count; ++i) {
    const int first = i * size, shift = is_swapped ? (i % 2 ? -size : size) : 0;
    const int mine = first + size <= edge ? place + shift : MIN(place, edge - 1 - first);
    to[i] = (from + (own + mine * spacing))[first * spacing];
  }
}

/* Loads `width` columns of A and rows of B, from `start` on. Lanes past them repeat the last. */
C_ACC_FUNCTION void load_panel(fragments *panel, C_ACC_GLOBAL const element *a,
                               C_ACC_GLOBAL const element *b, int start, int width, int lane) {
  a += start * M;
  b += B_INDEX(start, 0, N, K);
  UNROLL
  for (int s = 0; s < DEPTH; ++s) {
    const int k = s * FRAGMENT_K, wanted = tile_depth(lane);
    if (k >= width) continue;
    const int depth = k + FRAGMENT_K <= width ? wanted : MIN(wanted, width - 1 - k);
    load_fragments(panel[s].a, ROWS, FRAGMENT_M, TILE_M, a + k * M, depth * M, tile_a_row(lane), 1,
                   SWAPS_A(lane));
    const int shift = (step_shift(s, 1, width, lane) + step_shift(s, 2, width, lane)) * FRAGMENT_K;
    load_fragments(panel[s].b, COLUMNS, FRAGMENT_N, TILE_N, b + B_INDEX(k, 0, N, K),
                   B_INDEX(depth + shift, 0, N, K), tile_b_column(lane), B_INDEX(0, 1, N, K),
                   SWAPS_B(lane));
  }
}

C_ACC_FUNCTION void swap_if(bool is_swapped, element *one, element *other) {
  const element left = *one, right = *other;
  *one = is_swapped ? right : left;
  *other = is_swapped ? left : right;
}

C_ACC_FUNCTION void mend_fragments(element *loaded, int count, int size, int edge, bool is_swapped,
                                   bool is_inside) {
  UNROLL
  for (int i = 0; i < count; ++i) loaded[i] = is_inside ? loaded[i] : element_zero();
  UNROLL
  for (int i = 0; i + 1 < count && (i + 2) * size <= edge; i += 2)
    swap_if(is_swapped, &loaded[i], &loaded[i + 1]);
}

C_ACC_FUNCTION void restore_steps(fragments *panel, int distance, int width, int lane) {
  UNROLL
  for (int s = 0; s + distance < DEPTH; ++s) {
    if (s & distance) continue;
    UNROLL
    for (int j = 0; j < COLUMNS; ++j)
      swap_if(swaps_steps(s, distance, width, lane), &panel[s].b[j], &panel[s + distance].b[j]);
  }
}

/* Only now are the swaps undone and the repeats cleared, since that waits for the loads. */
C_ACC_FUNCTION void use_panel(sums *piece, fragments *panel, int width, int lane) {
  restore_steps(panel, 1, width, lane);
  restore_steps(panel, 2, width, lane);
  UNROLL
  for (int s = 0; s < DEPTH; ++s) {
    const int k = s * FRAGMENT_K;
    if (k >= width) continue;
    const bool is_inside = k + FRAGMENT_K <= width || k + tile_depth(lane) < width;
    mend_fragments(panel[s].a, ROWS, FRAGMENT_M, TILE_M, SWAPS_A(lane), is_inside);
    mend_fragments(panel[s].b, COLUMNS, FRAGMENT_N, TILE_N, SWAPS_B(lane), is_inside);
  }
  multiply_panel(piece, panel, width, WARP_M, WARP_N);
}

/* The entry's first panel must have been loaded into `panel`. */
C_ACC_FUNCTION void multiply_entry(sums *piece, fragments *panel, C_ACC_GLOBAL const element *a,
                                   C_ACC_GLOBAL const element *b, int lane) {
  NO_UNROLL
  for (int k = PANEL; k < LAST_PANEL; k += PANEL) {
    use_panel(piece, panel, PANEL, lane);
    load_panel(panel, a, b, k, PANEL, lane);
  }
  if (LAST_PANEL > 0) {
    use_panel(piece, panel, PANEL, lane);
    load_panel(panel, a, b, LAST_PANEL, K - LAST_PANEL, lane);
  }
  use_panel(piece, panel, K - LAST_PANEL, lane);
}

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, GROUPS)
    smm_direct(C_ACC_GLOBAL const entry *entries, C_ACC_GLOBAL const entry *sorted,
               C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b,
               C_ACC_GLOBAL element *c, element alpha, work job) {
  const unsigned thread = c_acc_thread_index(0), lane = thread % LANES;
  const unsigned warp = c_acc_group_index(0) * (THREADS / LANES) + thread / LANES;
  const cut rows = cut_at(warp % TILES % TILES_M, TILE_M, M);
  const cut columns = cut_at(warp % TILES / TILES_M, TILE_N, N);
  const view wanted = {span_of(rows, TILE_M, M, 0, 0), span_of(columns, TILE_N, N, 0, 0), M};
  a += rows.origin - job.index_base;
  b += B_INDEX(0, columns.origin, N, K) - job.index_base;
  c += rows.origin + columns.origin * M - job.index_base;
#if GATHER
  C_ACC_SHARED_BUFFER(element, shared);
  C_ACC_LOCAL element *const scratch = shared + thread / LANES * GATHER_ELEMENTS;
#else
  C_ACC_LOCAL element *const scratch = 0;
#endif

  overlap_begin(entries);
  const share mine = share_at(entries, sorted, job, warp / TILES);
  if (mine.first >= mine.end) return;

  sums piece;
  sums_clear(&piece);
  entry next[BATCH];
  fragments panels[BATCH][DEPTH];
  UNROLL
  for (int e = 0; e < BATCH; ++e) {
    next[e] = share_entry(mine, mine.first + e);
    if (AHEAD) load_panel(panels[e], a + next[e].a, b + next[e].b, 0, MIN(K, PANEL), lane);
  }

  NO_UNROLL
  for (int at = mine.first; at < mine.end; at += BATCH) {
    entry now[BATCH];
    UNROLL
    for (int e = 0; e < BATCH; ++e) {
      now[e] = next[e];
      next[e] = share_entry(mine, at + BATCH + e);
      if (!AHEAD) load_panel(panels[e], a + now[e].a, b + now[e].b, 0, MIN(K, PANEL), lane);
    }
    UNROLL
    for (int e = 0; e < BATCH; ++e) {
      if (at + e >= mine.end) continue;
      const offset next_c = e + 1 < BATCH ? now[(e + 1) % BATCH].c : next[0].c;
      const bool ends_run = next_c != now[e].c || at + e + 1 == mine.end;
      prefetch_if(ends_run && lane == 0 && rows.origin == 0, c + now[e].c, M * TILE_N);
      multiply_entry(&piece, panels[e], a + now[e].a, b + now[e].b, lane);
      if (AHEAD) load_panel(panels[e], a + next[e].a, b + next[e].b, 0, MIN(K, PANEL), lane);
      if (!ends_run) continue;
      sums_flush(&piece, alpha, c + now[e].c, wanted, lane, scratch);
      sums_clear(&piece);
    }
  }
  overlap_end();
}
