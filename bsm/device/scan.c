#include "scan.h"

#include "common/status.h"

/* A short list takes one group and one launch. A long one takes at most so many groups. */
enum { ROUND = GROUP_THREADS * SCAN_ITEMS, SHORT_LIST = 4 * ROUND, MOST_SPANS = 1024 };

static c_acc_status scan_from(struct launcher *launcher, const int32_t *counts, int64_t *sums,
                              int64_t count, int lists, int64_t *totals) {
  const int64_t span =
      count <= SHORT_LIST ? SHORT_LIST : DIVIDE_UP(count, ROUND * MOST_SPANS) * ROUND;
  const int64_t spans = MAX(1, DIVIDE_UP(count, span));
  const c_acc_grid grid = {{(uint32_t)spans, (uint32_t)lists}, {GROUP_THREADS}};
  int64_t *span_sums = NULL;
  if (spans > 1) {
    TRY(ALLOCATE(launcher->call, span_sums, spans * lists));
    TRY(LAUNCH(launcher, KERNEL_SUM_SPANS, grid, ARRAY(counts), ARRAY(sums), ARRAY(span_sums),
               INT(count), INT(span)));
  }
  return LAUNCH(launcher, KERNEL_SCAN, grid, ARRAY(counts), ARRAY(sums), ARRAY(span_sums),
                ARRAY(totals), INT(count), INT(span));
}

c_acc_status scan(struct launcher *launcher, int64_t *sums, int64_t count, int lists,
                  int64_t *totals) {
  return scan_from(launcher, NULL, sums, count, lists, totals);
}

c_acc_status buckets_make(struct launcher *launcher, const int32_t *keys, int64_t count,
                          int64_t key_limit, struct buckets *buckets) {
  struct call *call = launcher->call;
  int32_t *counts = NULL, *turns = NULL;
  TRY(ALLOCATE(call, buckets->starts, key_limit + 1));
  TRY(ALLOCATE(call, buckets->items, count));
  TRY(ALLOCATE(call, counts, key_limit));
  TRY(ALLOCATE(call, turns, count));
  TRY(c_acc_fill(counts, 0, (size_t)key_limit * sizeof *counts, call->stream));
  TRY(LAUNCH(launcher, KERNEL_COUNT_KEYS, thread_each(count), ARRAY(keys), ARRAY(counts),
             ARRAY(turns), INT(count)));
  TRY(scan_from(launcher, counts, buckets->starts, key_limit, 1, NULL));
  TRY(LAUNCH(launcher, KERNEL_FILL_BUCKETS, thread_each(count), ARRAY(keys), ARRAY(turns),
             ARRAY(buckets->starts), ARRAY(buckets->items), INT(count)));
  return call_free(call, turns);
}

c_acc_status buckets_sort(struct launcher *launcher, int64_t count, int64_t key_limit,
                          int64_t item_limit, struct buckets *buckets) {
  const int32_t *unsorted = buckets->items;
  TRY(ALLOCATE(launcher->call, buckets->items, count));
  return LAUNCH(launcher, KERNEL_SORT_BUCKETS, group_each(key_limit, ROW_THREADS),
                ARRAY(buckets->starts), ARRAY(unsorted), ARRAY(buckets->items), INT(item_limit));
}
