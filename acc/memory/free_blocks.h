/* The free blocks of one pool, in bins by their size. Neighbours are merged only when an allocation
 * asks: until then each keeps its own fence, so that a busy stream holds up no more memory than it
 * has freed. The caller keeps threads apart. */
#ifndef ACC_FREE_BLOCKS_H
#define ACC_FREE_BLOCKS_H

#include "segment.h"

enum { BINS_PER_DOUBLING = 8, BIN_COUNT = 64 * BINS_PER_DOUBLING };

struct free_blocks {
  uint64_t bytes;
  struct link bins[BIN_COUNT]; /* oldest first in each */
  struct link unmerged;        /* holds at least one of any two free neighbours */
};

/* What an allocation asks of a block. */
struct need {
  size_t capacity;           /* from capacity_for */
  size_t largest_segment;    /* the most bytes that the block's segment may have */
  struct stream *ordered_by; /* whose work may still touch the block; may be NULL */
};

/* Rounds up to the next size that a block can have. */
size_t capacity_for(size_t bytes);

void free_blocks_init(struct free_blocks *blocks);
void free_blocks_add(struct free_blocks *blocks, struct block *block);
void free_blocks_remove(struct free_blocks *blocks, struct block *block);

/* About the smallest block that meets the need, or NULL. It stays in the set. Does not block. */
struct block *free_blocks_find(struct free_blocks *blocks, const struct need *need);

/* About the largest idle segment with at least `least` and fewer than `below` bytes, or NULL. With
 * `must_be_done`, no work can still touch it. */
struct segment *free_blocks_idle_segment(const struct free_blocks *blocks, size_t least,
                                         size_t below, bool must_be_done);

/* The blocks of one bin, which are of about one size. */
struct bin_usage {
  size_t count, bytes, largest;
};

struct bin_usage free_blocks_usage(const struct free_blocks *blocks, int bin);

#endif
