/* How the work on a stack is divided. A share is some consecutive entries, which one warp or group
 * takes. A run is consecutive entries with the same C block.
 *
 * The host defines DETERMINISTIC and B_TRANSPOSED as 0 or 1, the plan's REACH, and COUNTERS. */
#ifndef SMM_KERNELS_SHARE_H
#define SMM_KERNELS_SHARE_H

#include "common/architectures.h"
#include "compact_shape.h"
#include "entry.h"
#include "macros.h"

typedef struct {
  C_ACC_GLOBAL const entry *entries;
  int first, end;
} share;

/* The stack is cut into shares of consecutive entries: `quota` each, and one more in the first
 * `longer` of them. Shares past its end are empty. `teams` to `k` are for kernels of no fixed
 * shape. */
typedef struct {
  int index_base, count, quota, longer, teams, m, n, k;
} work;

C_ACC_FUNCTION task task_of(entry given, work job) {
#if COMPACT
  const task result = {COMPACT_EDGE(given.shape, 0),
                       COMPACT_EDGE(given.shape, 1),
                       COMPACT_EDGE(given.shape, 2),
                       given.a,
                       given.b,
                       given.c};
#elif MIXED
  const task result = {given.m, given.n, given.k, given.a, given.b, given.c};
#else
  const task result = {job.m, job.n, job.k, given.a, given.b, given.c};
#endif
  return result;
}

C_ACC_FUNCTION int share_start(work job, int index) {
  return index * job.quota + MIN(index, job.longer);
}

/* Where the first run at or after `at` begins, in sorted entries. */
C_ACC_FUNCTION int next_run(C_ACC_GLOBAL const entry *entries, int count, int at) {
  if (at == 0 || at >= count) return at;
  const offset before = entries[at - 1].c;
  for (int equal = 16; equal == 16; at += equal) {
    equal = 0;
    UNROLL
    for (int i = 0; i < 16; ++i)
      equal += (at + i < count) & (entries[MIN(at + i, count - 1)].c == before);
  }
  return at;
}

/* Where the next run begins in entries of any order, if that is within REACH; else `at`. */
C_ACC_FUNCTION int nearby_run(C_ACC_GLOBAL const entry *entries, int count, int at) {
  if (at == 0 || at >= count) return at;
  const offset before = entries[at - 1].c;
  int found = at;
  UNROLL
  for (int i = REACH; i >= 0; --i)
    if (entries[MIN(at + i, count - 1)].c != before) found = at + i;
  return found;
}

/* A run that is cut adds to C twice, so a short one goes whole to the share that it starts in. In a
 * deterministic stack, every run does. That is sorted by C: `sorted` is what order.cl wrote. */
C_ACC_FUNCTION share share_at(C_ACC_GLOBAL const entry *entries, C_ACC_GLOBAL const entry *sorted,
                              work job, int index) {
  int first = share_start(job, index), end = MIN(share_start(job, index + 1), job.count);
#if DETERMINISTIC
  if (*(C_ACC_GLOBAL const c_acc_int64 *)sorted) entries = sorted + 1;
  /* Within one long run, only the first share may search for its end. */
  if (first > 0 && first < end && entries[first - 1].c == entries[end - 1].c) first = end;
  if (first < end)
    first = next_run(entries, job.count, first), end = next_run(entries, job.count, end);
#elif REACH
  first = nearby_run(entries, job.count, first), end = nearby_run(entries, job.count, end);
#endif
  const share result = {entries, first, end};
  return result;
}

/* For reading ahead: past the share's end, it repeats the last entry. */
C_ACC_FUNCTION entry share_entry(share mine, int at) { return mine.entries[MIN(at, mine.end - 1)]; }

/* An edge of C is cut into tiles. The last is moved back to end with the edge, so that no load
 * needs a guard, and it skips what the one before it has covered. */
typedef struct {
  int origin, skip;
} cut;

C_ACC_FUNCTION cut cut_at(int tile, int tile_edge, int edge) {
  const int origin = MIN(tile * tile_edge, edge - tile_edge);
  const cut result = {origin, tile * tile_edge - origin};
  return result;
}

/* Where B's element for row `depth` and `column` of the product is stored. */
#define B_INDEX(depth, column, n, k)                                                               \
  (B_TRANSPOSED ? (column) + (depth) * (n) : (depth) + (column) * (k))

/* Only the device sees a mixed stack's shapes, so it adds up m n k for the statistics. The sum is
 * spread over COUNTERS cache lines. */
C_ACC_FUNCTION void count_products(C_ACC_GLOBAL void *counters, int index, c_acc_int64 products) {
#if MIXED && C_ACC_HAS_ATOMIC_DOUBLE
  if (counters)
    c_acc_atomic_add_double(
        (C_ACC_GLOBAL double *)counters + index % COUNTERS * (CACHE_LINE_BYTES / 8), products);
#endif
}

#endif
