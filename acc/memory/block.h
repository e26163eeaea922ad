/* A block is a range of memory that is one allocation, or waits in a pool to become one. All are
 * indexed by address, so that any interior pointer leads back to its block. */
#ifndef ACC_BLOCK_H
#define ACC_BLOCK_H

#include "acc/base/list.h"
#include "acc/base/range.h"
#include "acc/runtime/fence.h"

#include <stdatomic.h>

enum { MEMORY_KINDS = 2 };

static inline const char *memory_kind_name(c_acc_memory_kind kind) {
  return kind == C_ACC_MEMORY_DEVICE ? "device" : "pinned";
}

/* The call that brought the memory. A pool keeps and counts only the first kind. */
enum origin { ORIGIN_ALLOCATE, ORIGIN_ADOPT, ORIGIN_PIN };

/* What a pointer's user needs to know of its block. */
struct span {
  char *base; /* NULL if the pointer is in none of ours */
  size_t capacity;
  size_t bytes; /* that the client asked for; 0 while the block is in a pool */
  struct device *device;
  c_acc_memory_kind kind;
  enum origin origin;
  bool was_mapped;
  uint64_t epoch;
};

struct block {
  struct range range;
  atomic_size_t bytes;
  struct device *device;
  c_acc_memory_kind kind;
  enum origin origin;
  atomic_bool is_mapped;  /* the copy of a mapping, which the client cannot free */
  atomic_bool was_mapped; /* and until the block's next allocation, for messages */
  _Atomic uint64_t epoch; /* tells this allocation from earlier and later ones at its address */

  struct segment *segment;
  struct link in_segment; /* by address */

  /* While in a pool: */
  bool is_free;
  struct fence fence; /* behind the work that may still touch it */
  struct link in_bin, in_unmerged;
};

static inline char *block_base(const struct block *block) { return (char *)block->range.start; }

static inline size_t block_capacity(const struct block *block) {
  return block->range.end - block->range.start;
}

/* Fails if the block overlaps another, which only memory that the client has pinned can cause. */
c_acc_status block_index(struct block *block);
void block_unindex(struct block *block);

/* Indexes `lower`, whose range is the start of that of `upper`, and takes it from `upper`. */
c_acc_status block_index_split(struct block *lower, struct block *upper);

/* The reverse. */
void block_index_merge(struct block *lower, struct block *upper);

/* The block at the lowest address, or NULL. No other thread may be inside a call. */
struct block *block_lowest(void);

/* Begins the life of an allocation. */
void block_make_live(struct block *block, size_t bytes);

/* Repeated look-ups of a thread take no lock, and write nothing that other threads read. */
struct span block_find(const void *pointer);

/* Advances whenever an allocation ends. */
uint64_t block_epoch(void);

/* Whether the allocation that was found at `pointer` with that epoch has not ended since. */
bool block_is_live(const void *pointer, uint64_t epoch);

/* `pointer` must be a live allocation. */
void block_set_mapped(const void *pointer, bool is_mapped);

/* Ends the life of the allocation that starts at `pointer`, and hands over its block and size. */
c_acc_status block_retire(void *pointer, struct block **block, size_t *bytes);

/* The same for memory that the client has pinned. */
c_acc_status block_retire_pinned(void *pointer, struct block **block);

#endif
