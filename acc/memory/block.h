/* A block is one allocation from the plugin, live or waiting in a pool. All are indexed by
 * address, so that any interior pointer leads back to its block. */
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

/* What a pointer's user needs to know of its block. */
struct span {
  char *base; /* NULL if the pointer is in none of ours */
  size_t capacity;
  size_t bytes; /* that the client asked for; 0 while the block is in a pool */
  struct device *device;
  c_acc_memory_kind kind;
  uint64_t epoch;
};

struct block {
  char *base;
  size_t capacity;
  struct range in_index;
  atomic_size_t bytes;
  struct device *device;
  c_acc_memory_kind kind;
  bool is_adopted;        /* the client's own memory, which no pool keeps or counts */
  atomic_bool is_mapped;  /* the copy of a mapping, which the client cannot free */
  _Atomic uint64_t epoch; /* tells this allocation from earlier and later ones at its address */

  /* While in a pool: */
  struct fence fence; /* behind the work that may still touch it */
  struct link in_bin, in_age_order;
};

c_acc_status block_create(struct device *device, c_acc_memory_kind kind, size_t capacity,
                          struct block **block);

/* The block is live at once. */
c_acc_status block_adopt(struct device *device, void *native, void **pointer);

/* Waits for the block's fence, and gives the memory back to the plugin. */
c_acc_status block_destroy(struct block *block);

/* Repeated look-ups of a thread take no lock, and write nothing that other threads read. */
struct span block_find(const void *pointer);

/* Advances whenever an allocation ends. */
uint64_t block_epoch(void);

/* Whether the allocation that was found at `base` with that epoch has not ended since. */
bool block_is_live(const void *base, uint64_t epoch);

/* `pointer` must be a live allocation. */
void block_set_mapped(const void *pointer, bool is_mapped);

/* Ends the life of the allocation that starts at `pointer`, and hands over its block and size. */
c_acc_status block_retire(void *pointer, struct block **block, size_t *bytes);

/* Gives all blocks back, and reports those that are live. The streams must be idle. */
void blocks_destroy_all(void);

#endif
