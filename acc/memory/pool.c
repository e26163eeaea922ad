#include "pool.h"

#include "acc/base/error.h"
#include "acc/runtime/device.h"
#include "common/arithmetic.h"

#include <pthread.h>
#include <stdlib.h>

#define GIB ((uint64_t)1 << 30)

enum {
  SMALLEST_BLOCK = 256,
  LARGEST_STEP = 2 << 20, /* caps what rounding can waste on a large block */
  BLOCKS_TRIED = 16       /* caps the search of a bin */
};

struct pool {
  pthread_mutex_t lock;
  c_acc_pool_info usage;
  /* What live blocks have beyond their own size class. It is bounded, since nothing can reclaim it.
   */
  uint64_t spare_bytes, most_spare_bytes;
  struct link by_age;          /* oldest first */
  struct link bins[POOL_BINS]; /* by capacity; oldest first in each */
};

static struct pool (*pools)[MEMORY_KINDS]; /* by device */

static void pool_init(struct pool *pool, c_acc_memory_kind kind, uint64_t device_bytes) {
  const uint64_t most = kind == C_ACC_MEMORY_DEVICE ? 4 * GIB : GIB, share = device_bytes / 8;
  pthread_mutex_init(&pool->lock, NULL);
  pool->usage = (c_acc_pool_info){.limit_bytes = MIN(share, most)};
  pool->most_spare_bytes = device_bytes / 16;
  list_init(&pool->by_age);
  for (int i = 0; i < POOL_BINS; ++i) list_init(&pool->bins[i]);
}

c_acc_status pools_create(void) {
  pools = calloc((size_t)devices_count(), sizeof *pools);
  if (!pools) return FAIL_NO_HOST_MEMORY();
  for (int i = 0; i < devices_count(); ++i)
    for (int kind = 0; kind < MEMORY_KINDS; ++kind)
      pool_init(&pools[i][kind], (c_acc_memory_kind)kind, device_at(i)->info.memory_bytes);
  return C_ACC_SUCCESS;
}

void pools_destroy(void) {
  free(pools);
  pools = NULL;
}

struct pool *pool_of(const struct device *device, c_acc_memory_kind kind) {
  return &pools[device->index][kind];
}

static int doublings(size_t bytes) { return 63 - __builtin_clzll(bytes); }

static size_t bin_width(size_t bytes) {
  return ((size_t)1 << doublings(bytes)) / POOL_BINS_PER_DOUBLING;
}

static size_t capacity_for(size_t bytes) {
  if (bytes <= SMALLEST_BLOCK) return SMALLEST_BLOCK;
  const size_t step = MIN(bin_width(bytes), LARGEST_STEP);
  return DIVIDE_UP(bytes, step) * step;
}

static struct link *bin_of(struct pool *pool, size_t capacity) {
  const size_t within = capacity / bin_width(capacity) % POOL_BINS_PER_DOUBLING;
  return &pool->bins[(size_t)doublings(capacity) * POOL_BINS_PER_DOUBLING + within];
}

static void remove_block(struct pool *pool, struct block *block) {
  list_remove(&block->in_bin);
  list_remove(&block->in_age_order);
  pool->usage.cached_bytes -= block->capacity;
}

static struct block *find_reusable(struct link *bin, size_t capacity,
                                   const struct stream *ordered_by) {
  struct link *at = bin->previous;
  for (int tried = 0; at != bin && tried < BLOCKS_TRIED; at = at->previous, ++tried) {
    struct block *block = LIST_ITEM(at, struct block, in_bin);
    if (block->capacity >= capacity && fence_has_passed(&block->fence, ordered_by)) return block;
  }
  /* The counters know of none. Ask the device about the oldest, which is the likeliest. */
  at = bin->next;
  for (int tried = 0; at != bin && tried < BLOCKS_TRIED; at = at->next, ++tried) {
    struct block *block = LIST_ITEM(at, struct block, in_bin);
    if (block->capacity < capacity) continue;
    fence_poll(&block->fence);
    if (fence_has_passed(&block->fence, ordered_by)) return block;
  }
  return NULL;
}

/* Arrays that change size, as those of a sparse matrix do, rarely find a block in their own bin. So
 * they also get one of up to about twice their size. */
static struct block *find_fitting(struct pool *pool, size_t capacity,
                                  const struct stream *ordered_by) {
  const bool can_spare = pool->spare_bytes + capacity <= pool->most_spare_bytes;
  struct link *bin = bin_of(pool, capacity);
  const struct link *last =
      MIN(bin + (can_spare ? POOL_BINS_PER_DOUBLING : 0), &pool->bins[POOL_BINS - 1]);
  struct block *block = NULL;
  for (; !block && bin <= last; ++bin) block = find_reusable(bin, capacity, ordered_by);
  return block;
}

/* Needs the lock. */
static void *hand_out(struct pool *pool, struct block *block, size_t bytes) {
  ++pool->usage.live_count;
  pool->usage.live_bytes += bytes;
  pool->spare_bytes += block->capacity - capacity_for(bytes);
  block->epoch = block_epoch();
  block->bytes = bytes;
  return block->base;
}

/* Releases the oldest blocks, each outside the lock, since that waits for the device. */
static c_acc_status shrink(struct pool *pool, uint64_t to_bytes) {
  for (;;) {
    struct block *oldest = NULL;
    pthread_mutex_lock(&pool->lock);
    if (pool->usage.cached_bytes > to_bytes) {
      oldest = LIST_ITEM(pool->by_age.next, struct block, in_age_order);
      remove_block(pool, oldest);
    }
    pthread_mutex_unlock(&pool->lock);
    if (!oldest) return C_ACC_SUCCESS;
    TRY(block_destroy(oldest));
  }
}

static c_acc_status create_block(struct device *device, c_acc_memory_kind kind, size_t bytes,
                                 struct block **block) {
  c_acc_status status = block_create(device, kind, capacity_for(bytes), block);
  if (status != C_ACC_ERROR_OUT_OF_MEMORY) return status;
  /* Both pools: on some devices the two kinds come from one memory. */
  for (int i = 0; i < MEMORY_KINDS; ++i) TRY(shrink(pool_of(device, (c_acc_memory_kind)i), 0));
  status = block_create(device, kind, capacity_for(bytes), block);
  if (status != C_ACC_ERROR_OUT_OF_MEMORY) return status;
  return FAIL(status, "out of memory for %zu bytes of %s memory on device %d: %s", bytes,
              memory_kind_name(kind), device->index, error_cause());
}

c_acc_status pool_allocate(struct device *device, c_acc_memory_kind kind, size_t bytes,
                           const struct stream *ordered_by, void **pointer) {
  struct pool *pool = pool_of(device, kind);
  const size_t capacity = capacity_for(bytes);

  pthread_mutex_lock(&pool->lock);
  struct block *block = find_fitting(pool, capacity, ordered_by);
  if (block) {
    remove_block(pool, block);
    fence_clear(&block->fence);
    *pointer = hand_out(pool, block, bytes);
  }
  pthread_mutex_unlock(&pool->lock);
  if (block) return C_ACC_SUCCESS;

  TRY(create_block(device, kind, bytes, &block));
  pthread_mutex_lock(&pool->lock);
  *pointer = hand_out(pool, block, bytes);
  pthread_mutex_unlock(&pool->lock);
  return C_ACC_SUCCESS;
}

c_acc_status pool_return(struct block *block, size_t bytes) {
  struct pool *pool = pool_of(block->device, block->kind);
  pthread_mutex_lock(&pool->lock);
  --pool->usage.live_count;
  pool->usage.live_bytes -= bytes;
  pool->spare_bytes -= block->capacity - capacity_for(bytes);
  const uint64_t limit = pool->usage.limit_bytes;
  const bool is_kept = block->capacity <= limit;
  if (is_kept) {
    list_append(bin_of(pool, block->capacity), &block->in_bin);
    list_append(&pool->by_age, &block->in_age_order);
    pool->usage.cached_bytes += block->capacity;
  }
  const bool overflows = pool->usage.cached_bytes > limit;
  pthread_mutex_unlock(&pool->lock);
  if (!is_kept) return block_destroy(block);
  return overflows ? shrink(pool, limit) : C_ACC_SUCCESS;
}

c_acc_status pool_set_limit(struct pool *pool, uint64_t bytes) {
  pthread_mutex_lock(&pool->lock);
  pool->usage.limit_bytes = bytes;
  pthread_mutex_unlock(&pool->lock);
  return shrink(pool, bytes);
}

c_acc_pool_info pool_usage(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  const c_acc_pool_info usage = pool->usage;
  pthread_mutex_unlock(&pool->lock);
  return usage;
}

struct bin_usage pool_bin_usage(struct pool *pool, int bin) {
  struct bin_usage usage = {0};
  pthread_mutex_lock(&pool->lock);
  for (struct link *at = pool->bins[bin].next; at != &pool->bins[bin]; at = at->next) {
    const size_t capacity = LIST_ITEM(at, struct block, in_bin)->capacity;
    ++usage.count;
    usage.bytes += capacity;
    if (capacity > usage.largest) usage.largest = capacity;
  }
  pthread_mutex_unlock(&pool->lock);
  return usage;
}
