#include "embedding.h"

#include "common/status.h"

enum {
  MOST_HOPS = 127,
  HOP = 256 /* the length of one, so that a mean has fractions */
};

/* Has a bit for each dimension. */
typedef uint16_t landmarks;

/* Searches from all landmarks at once, with one reduction for each hop. A row that a landmark does
 * not reach keeps a random distance, which the averaging makes alike among neighbours. */
static c_acc_status measure_distances(struct call *call, struct pattern pattern, int32_t rows,
                                      struct point *points) {
  landmarks *reached = NULL, *next = NULL;
  TRY(ALLOCATE_ON_HOST(call, reached, rows));
  TRY(ALLOCATE_ON_HOST(call, next, rows));
  for (int32_t row = 0; row < rows; ++row) {
    reached[row] = next[row] = 0;
    for (uint64_t d = 0; d < DIMENSIONS; ++d)
      points[row].at[d] = (uint16_t)(hash_mix((uint64_t)row * DIMENSIONS + d) % (MOST_HOPS * HOP));
  }
  for (uint64_t d = 0; d < DIMENSIONS; ++d)
    next[hash_mix(~d) % (uint64_t)rows] |= (landmarks)(1 << d);
  for (int hops = 0;; ++hops) {
    bool has_grown = false;
    for (int32_t row = 0; row < rows; ++row) {
      for (unsigned fresh = next[row] & ~(unsigned)reached[row]; fresh; fresh &= fresh - 1)
        points[row].at[__builtin_ctz(fresh)] = (uint16_t)(hops * HOP);
      has_grown |= next[row] != reached[row];
      reached[row] = next[row];
    }
    if (!has_grown || hops == MOST_HOPS) return C_ACC_SUCCESS;
    for (int64_t at = 0; at < pattern.count; ++at) {
      next[pattern.rows[at]] |= reached[pattern.columns[at]];
      next[pattern.columns[at]] |= reached[pattern.rows[at]];
    }
    TRY(collective_reduce(call, next, rows * (int64_t)sizeof *next, C_BSM_OR_UINT8));
  }
}

struct sum {
  uint32_t at[DIMENSIONS], count;
};

static void add_point(struct sum *sum, const struct point *point) {
  for (int d = 0; d < DIMENSIONS; ++d) sum->at[d] += point->at[d];
  ++sum->count;
}

static c_acc_status average(struct call *call, struct pattern pattern, int32_t rows,
                            struct sum *sums, struct point *points) {
  memset(sums, 0, (size_t)rows * sizeof *sums);
  for (int64_t at = 0; at < pattern.count; ++at) {
    add_point(&sums[pattern.rows[at]], &points[pattern.columns[at]]);
    add_point(&sums[pattern.columns[at]], &points[pattern.rows[at]]);
  }
  TRY(collective_reduce(call, sums, rows * (int64_t)(DIMENSIONS + 1), C_BSM_SUM_UINT32));
  for (int32_t row = 0; row < rows; ++row) {
    add_point(&sums[row], &points[row]);
    for (int d = 0; d < DIMENSIONS; ++d)
      points[row].at[d] = (uint16_t)(sums[row].at[d] / MAX(1, sums[row].count));
  }
  return C_ACC_SUCCESS;
}

c_acc_status embed(struct call *call, struct pattern pattern, int32_t rows, int64_t neighbours,
                   struct point **points) {
  struct sum *sums = NULL;
  TRY(ALLOCATE_ON_HOST(call, *points, rows));
  const size_t mark = call->holding_count;
  TRY(measure_distances(call, pattern, rows, *points));
  TRY(ALLOCATE_ON_HOST(call, sums, rows));
  /* With few neighbours it takes more passes to smooth the steps of a distance. */
  for (int passes = neighbours >= 16 ? 2 : 6; passes > 0; --passes)
    TRY(average(call, pattern, rows, sums, *points));
  return call_free_since(call, mark, NULL, 0);
}
