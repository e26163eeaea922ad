/* The work of a product as a list of items, tile by tile. The list is made in batches of row
 * groups, which bounds the workspace. */
#ifndef BSM_HOST_BATCH_H
#define BSM_HOST_BATCH_H

#include "job.h"

struct size {
  double blocks, elements;
};

static inline double size_bytes(const struct job *job, struct size size) {
  return storage_bytes(size.blocks, size.elements, job->product->type);
}

struct schedule {
  int64_t *old_starts;      /* the old blocks before each row, in the groups' order; may be NULL */
  struct keyed *old_blocks; /* of a triangle: their numbers, by the rows that compute them */
  int64_t *pair_starts;     /* the pairs before each segment of A; may be NULL */
  struct size least, most;  /* that the result can have */
};

/* An item's key names its tile. Its value is a block that C had, or a pair of segments at one k
 * whose heaviest blocks' product is not skipped. A tile's old blocks come first, and then its
 * pairs in the inner order. */
struct batch {
  int32_t first_group, end_group;
  int column_bits; /* of a column group */
  struct keyed *items;
  int64_t count;
  uint64_t work; /* of all pairs */
};

/* The tiles go through a band of a few row groups, column group by column group. The threads then
 * find A's part of the band, and most of B's blocks, in the cache that they share. */
enum { BAND_BITS = 2, BAND = 1 << BAND_BITS };

static inline uint64_t batch_key(const struct batch *batch, int32_t row_group,
                                 int32_t column_group) {
  const uint32_t row = (uint32_t)(row_group - batch->first_group);
  return key_of((int32_t)(row / BAND), column_group, batch->column_bits) * BAND + row % BAND;
}

static inline int32_t batch_row_group(const struct batch *batch, uint64_t key) {
  return batch->first_group + key_major(key / BAND, batch->column_bits) * BAND +
         (int32_t)(key % BAND);
}

static inline int32_t batch_column_group(const struct batch *batch, uint64_t key) {
  return key_minor(key / BAND, batch->column_bits);
}

struct pair {
  const struct segment *a, *b;
};

static inline bool item_is_old(struct keyed item) { return item.value < 0; }

static inline int64_t item_old_block(struct keyed item) { return -1 - item.value; }

/* Where one of C's old blocks is computed. In a triangle, that may be at its mirror image. */
struct seats {
  uint32_t row, column;
};

static inline struct seats old_block_seats(const struct job *job, int64_t block) {
  const struct storage *old = &job->product->c->storage;
  const uint32_t row = job->rows.seats[old->rows[block]];
  const uint32_t column = job->columns.seats[old->columns[block]];
  return product_is_triangle(job->product) && row > column ? (struct seats){column, row}
                                                           : (struct seats){row, column};
}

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
