/* Adds a warp's sums to C, with atomics.
 *
 * The host defines GATHER, the columns of fragments that pass through shared memory at once (0 for
 * none); PREFETCH, which is 1 if C is fetched to L2 beforehand; and ANY_SHAPE, which is 1 if the
 * kernel is not compiled for one shape. */
#ifndef SMM_KERNELS_FLUSH_H
#define SMM_KERNELS_FLUSH_H

#include "common/architectures.h"
#include "memory.h"
#include "share.h"
#include "warp.h"

#if GATHER
#  include "c_acc_primitives.h"
#endif

/* The rows, or the columns, of the piece that are the warp's to add. Those from `sure_first` to
 * `sure_end` are so in every warp; these are constants, so most of the checks compile to nothing.
 */
typedef struct {
  int first, end, sure_first, sure_end;
} span;

typedef struct {
  span rows, columns;
  int height; /* of the C block */
} view;

/* For a warp whose piece begins at `start` in its tile, and no warp's after `last_start`. */
C_ACC_FUNCTION span span_of(cut tile, int tile_edge, int edge, int start, int last_start) {
  const span result = {tile.skip - start, tile_edge - start,
                       (tile_edge - edge % tile_edge) % tile_edge, tile_edge - last_start};
  return result;
}

/* `index` is within the fragment that covers `size` from `start`. */
C_ACC_FUNCTION bool span_holds(span range, int start, int size, int index) {
  return (start >= range.sure_first || index >= range.first - start) &
         (start + size <= range.sure_end || index < range.end - start);
}

/* Asks L2 for whole columns of C, shortly before their sums are added. Memory serves one long read
 * faster than the misses of many atomics. */
C_ACC_FUNCTION void prefetch_if(bool is_wanted, C_ACC_GLOBAL const element *c, int count) {
#if PREFETCH
  const c_acc_uint64 start = (c_acc_uint64)c;
  const unsigned bytes = rounded_out_bytes(start, count);
  if (is_wanted)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(ROUNDED_DOWN(start)),
                 "r"(bytes));
#endif
}

#define LINE_ELEMENTS (CACHE_LINE_BYTES / ELEMENT_BYTES)
#define GATHER_ELEMENTS (GATHER * WARP_M * FRAGMENT_N)

#if !GATHER
C_ACC_FUNCTION void sums_flush(const sums *piece, element alpha, C_ACC_GLOBAL element *c,
                               view wanted, int lane, C_ACC_LOCAL element *scratch) {
  UNROLL
  for (int j = 0; j < COLUMNS; ++j) {
    if (ANY_SHAPE && j * FRAGMENT_N >= wanted.columns.end) break;
    UNROLL
    for (int at = 0; at < ROWS * SUMS; ++at) {
      const int i = at / SUMS, s = at % SUMS;
      const int lane_row = tile_sum_row(lane, i, j, 0),
                lane_column = tile_sum_column(lane, i, j, 0);
      const int row = i * FRAGMENT_M + tile_sum_row(0, i, j, s),
                column = tile_sum_column(0, i, j, s);
      add_if(span_holds(wanted.rows, i * FRAGMENT_M, FRAGMENT_M, tile_sum_row(lane, i, j, s)) &
                 span_holds(wanted.columns, j * FRAGMENT_N, FRAGMENT_N, lane_column + column),
             (c + (lane_row + lane_column * wanted.height)) +
                 (row + (j * FRAGMENT_N + column) * wanted.height),
             element_times(alpha, sums_at(piece, i, j, s)));
    }
  }
}
#else
/* Packs GATHER columns of fragments, from the `first` on, into columns of `height`. */
C_ACC_FUNCTION void sums_pack(const sums *piece, element alpha, int first, int height, int lane,
                              C_ACC_LOCAL element *scratch) {
  UNROLL
  for (int j = first; j < MIN(first + GATHER, COLUMNS); ++j) {
    UNROLL
    for (int at = 0; at < ROWS * SUMS; ++at) {
      const int i = at / SUMS, s = at % SUMS;
      const int lane_row = tile_sum_row(lane, i, j, 0),
                lane_column = tile_sum_column(lane, i, j, 0);
      const int row = i * FRAGMENT_M + tile_sum_row(0, i, j, s);
      const int column = (j - first) * FRAGMENT_N + tile_sum_column(0, i, j, s);
      const element value = element_times(alpha, sums_at(piece, i, j, s));
      if (lane_row + row < height)
        (scratch + (lane_row + lane_column * height))[row + column * height] = value;
    }
  }
}

/* The sums pass through the warp's own `scratch`, so that neighbouring lanes add to neighbouring
 * addresses, and a long piece is cut where the cache lines end. The cache then sees fewer, fuller
 * requests. */
C_ACC_FUNCTION void sums_flush(const sums *piece, element alpha, C_ACC_GLOBAL element *c,
                               view wanted, int lane, C_ACC_LOCAL element *scratch) {
  const int height = wanted.rows.end;
  UNROLL
  for (int j = 0; j < COLUMNS; j += GATHER) {
    const int left = j * FRAGMENT_N;
    if (left >= wanted.columns.end) break;
    sums_pack(piece, alpha, j, height, lane, scratch);
    c_acc_warp_barrier();
    C_ACC_GLOBAL element *const to = c + left * wanted.height;
    const int count = height * MIN(GATHER * FRAGMENT_N, wanted.columns.end - left);
#  if ANY_SHAPE
    const float inverse = 1.0f / height;
    NO_UNROLL
    for (int at = lane; at < count; at += LANES) {
      const int column = (at + 0.5f) * inverse;
      add_if(true, to + (at + column * (wanted.height - height)), scratch[at]);
    }
#  else
    const bool is_long = count > 4 * LANES;
    const int lead = is_long ? (unsigned)(c_acc_uint64)to / sizeof(element) % LINE_ELEMENTS : 0;
    UNROLL
    for (int first = 0; first < count + (is_long ? LINE_ELEMENTS - 1 : 0); first += LANES) {
      const int at = first + lane - lead, column = (unsigned)at / height;
      const bool is_inside = (first > 0 || at >= 0) & (first + LANES <= count || at < count);
      add_if(is_inside &
                 (wanted.rows.sure_first == 0 || at - column * height >= wanted.rows.first) &
                 (left >= wanted.columns.sure_first || left + column >= wanted.columns.first),
             (to + (lane - lead + column * (wanted.height - height))) + first,
             is_inside ? scratch[at] : element_zero());
    }
#  endif
    c_acc_warp_barrier();
  }
}
#endif

#endif
