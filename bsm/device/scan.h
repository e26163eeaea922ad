/* Prefix sums and buckets, on the device. */
#ifndef BSM_SCAN_H
#define BSM_SCAN_H

#include "launcher.h"

#define SCAN_KERNELS (KERNEL_BIT(SUM_SPANS) | KERNEL_BIT(SCAN))
#define BUCKET_KERNELS (SCAN_KERNELS | KERNEL_BIT(COUNT_KEYS) | KERNEL_BIT(FILL_BUCKETS))

/* `sums` holds `lists` lists, each of `count` numbers and one more place. Replaces each number by
 * the sum of those before it, and writes the list's total to that place and to totals[list], unless
 * `totals` is NULL. */
c_acc_status scan(struct launcher *launcher, int64_t *sums, int64_t count, int lists,
                  int64_t *totals);

/* The items with key k are items[starts[k]] and so on, up to starts[k + 1], in no fixed order. */
struct buckets {
  int64_t *starts;
  int32_t *items;
};

/* Groups the numbers below `count` by their keys, and leaves out those with a negative one. */
c_acc_status buckets_make(struct launcher *launcher, const int32_t *keys, int64_t count,
                          int64_t key_limit, struct buckets *buckets);

/* Replaces the items by a copy in which those of each bucket ascend. There are at most `count` of
 * them, and all are below `item_limit`. */
c_acc_status buckets_sort(struct launcher *launcher, int64_t count, int64_t key_limit,
                          int64_t item_limit, struct buckets *buckets);

#endif
