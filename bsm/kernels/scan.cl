/* Exclusive prefix sums. `sums` holds several lists, one for each group index along axis 1, and
 * each list has `count` numbers and room for their total. If `counts` is not NULL, the numbers are
 * read from there instead. A group takes `span` of them. */
#include "basics.h"

C_ACC_FUNCTION c_acc_int64 number_at(C_ACC_GLOBAL const int *counts,
                                     C_ACC_GLOBAL const c_acc_int64 *sums, c_acc_int64 at) {
  return counts ? counts[at] : sums[at];
}

/* Only needed if a list has more than one span. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_sum_spans(C_ACC_GLOBAL const int *counts, C_ACC_GLOBAL const c_acc_int64 *sums,
                  C_ACC_GLOBAL c_acc_int64 *span_sums, int count, int span) {
  C_ACC_SHARED c_acc_int64 scratch[C_ACC_GROUP_SCRATCH(GROUP_THREADS)];
  const int list = c_acc_group_index(1), first = c_acc_group_index(0) * span;
  sums += list * (count + (c_acc_int64)1);
  c_acc_int64 sum = 0;
  for (int at = first + c_acc_thread_index(0); at < first + MIN(span, count - first);
       at += GROUP_THREADS)
    sum += number_at(counts, sums, at);
  sum = c_acc_group_sum_int64(sum, scratch);
  if (c_acc_thread_index(0) == 0)
    span_sums[list * c_acc_group_count(0) + c_acc_group_index(0)] = sum;
}

C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_scan(C_ACC_GLOBAL const int *counts, C_ACC_GLOBAL c_acc_int64 *sums,
             C_ACC_GLOBAL const c_acc_int64 *span_sums, C_ACC_GLOBAL c_acc_int64 *totals, int count,
             int span) {
  C_ACC_SHARED c_acc_int64 scratch[C_ACC_GROUP_SCRATCH(GROUP_THREADS)];
  const int list = c_acc_group_index(1), group = c_acc_group_index(0);
  const int first = group * span, end = first + MIN(span, count - first);
  sums += list * (count + (c_acc_int64)1);
  c_acc_int64 carried = 0;
  FOR_EACH_IN_GROUP(before, 0, group) carried += span_sums[list * c_acc_group_count(0) + before];
  carried = c_acc_group_sum_int64(carried, scratch);

  for (int round = first; round < end; round += GROUP_THREADS * SCAN_ITEMS) {
    const int mine = round + c_acc_thread_index(0) * SCAN_ITEMS;
    c_acc_int64 before[SCAN_ITEMS], own = 0, total = 0;
    UNROLL
    for (int i = 0; i < SCAN_ITEMS; ++i) {
      before[i] = own;
      own += mine + i < end ? number_at(counts, sums, mine + i) : 0;
    }
    const c_acc_int64 start = carried + c_acc_group_scan_int64(own, scratch, &total);
    UNROLL
    for (int i = 0; i < SCAN_ITEMS; ++i)
      if (mine + i < end) sums[mine + i] = start + before[i];
    carried += total;
  }
  if (end < count || c_acc_thread_index(0) > 0) return;
  sums[count] = carried;
  if (totals) totals[list] = carried;
}
