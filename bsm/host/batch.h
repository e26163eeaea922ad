/* The work of a product as a list of items, tile by tile. The list is made in batches of row
 * groups, which bounds the workspace. */
#ifndef BSM_HOST_BATCH_H
#define BSM_HOST_BATCH_H

#include "job.h"

struct schedule {
  int64_t *old_starts;  /* the old blocks before each row, in the groups' order; may be NULL */
  int64_t *pair_starts; /* the pairs before each segment of A; may be NULL */
  double most_blocks, most_elements; /* that the result can have */
};

/* An item's key names its tile. Its value is a block that C had, or a pair of segments at one k
 * whose heaviest blocks' product is not skipped. A tile's old blocks come first, and then its
 * pairs in the inner order. */
struct batch {
  int32_t first_group, end_group;
  int column_bits; /* a key is made of the row group less first_group, and the column group */
  struct keyed *items;
  int64_t count;
  uint64_t work; /* of all pairs */
};

struct pair {
  const struct segment *a, *b;
};

static inline bool item_is_old(struct keyed item) { return item.value < 0; }

static inline int64_t item_old_block(struct keyed item) { return -1 - item.value; }

static inline struct pair item_pair(const struct job *job, struct keyed item) {
  return (struct pair){job->factors.a.segments + (item.value >> 32),
                       job->factors.b.segments + (item.value & INT32_MAX)};
}

/* Roughly, the time that a pair takes, in multiply-adds. */
static inline uint64_t pair_work(struct pair pair) {
  return 512 + (uint64_t)pair.a->extent * pair.b->extent * pair.a->depth;
}

c_acc_status schedule_make(const struct team *team, const struct job *job,
                           struct schedule *schedule);

/* Replaces a batch by the one that follows it. A zeroed one is followed by the first. */
c_acc_status batch_advance(const struct team *team, const struct job *job,
                           const struct schedule *schedule, struct batch *batch);

#endif
