/* A segment is one piece of memory that the plugin knows. Its blocks cover it without gaps. The
 * caller keeps threads apart that change one segment. */
#ifndef ACC_SEGMENT_H
#define ACC_SEGMENT_H

#include "block.h"

struct segment {
  char *base;
  size_t bytes;
  struct link blocks;
  size_t busy_blocks;  /* that are not free in a pool; without any, the segment is idle */
  struct link in_idle; /* of its pool */
};

/* These make a new segment with one block. That of the last two is live at once. */
c_acc_status segment_allocate(struct device *device, c_acc_memory_kind kind, size_t bytes,
                              struct block **block);
c_acc_status segment_adopt(struct device *device, void *native, struct block **block);
c_acc_status segment_pin(struct device *device, void *host, size_t bytes);

/* Waits for the fences of its blocks, and gives the memory back to the plugin. */
c_acc_status segment_destroy(struct segment *segment);

/* The neighbours of a block, or NULL at an end of its segment. */
struct block *block_below(const struct block *block);
struct block *block_above(const struct block *block);

/* Makes a new block of the first `capacity` bytes. The old one keeps the rest, and its fence. */
c_acc_status block_split(struct block *block, size_t capacity, struct block **lower);

/* Extends the block over the one below it, which ends, with its fence. */
void block_merge_below(struct block *block);

/* Gives all memory back, and reports the blocks that are live. The streams must be idle. */
void blocks_destroy_all(void);

#endif
