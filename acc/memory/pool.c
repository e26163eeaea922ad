#include "pool.h"

#include "acc/base/error.h"
#include "acc/base/settings.h"
#include "acc/runtime/device.h"
#include "acc/runtime/plugin.h"
#include "common/arithmetic.h"

#include <pthread.h>
#include <stdlib.h>

#define GIB ((uint64_t)1 << 30)

enum {
  /* A smaller segment is not worth extra calls to the plugin that only save memory. */
  LARGE_BYTES = 1 << 20,
  /* A segment may be so many times as large as an allocation that gets a part of it, or all. */
  SPLIT_RATIO = 16,
  WHOLE_RATIO = 4,
  SPARE_SHARE = 16,   /* an allocation may hold 1/16 of the unused memory beyond its needs */
  HEADROOM_SHARE = 4, /* an array that grows gets 1/4 of its size on top */
  OUTGROWN_RATIO = 2  /* an array may have outgrown a segment that is up to so many times smaller */
};

struct pool {
  pthread_mutex_t lock;
  struct device *device;
  c_acc_memory_kind kind;
  c_acc_pool_info usage;
  bool is_limit_set;      /* by the client */
  uint64_t room_bytes;    /* what the pool holds or could still get, when that was last asked */
  uint64_t peak_bytes;    /* of the live allocations */
  uint64_t evicted_bytes; /* given back for the limit's sake, and not asked for again */
  size_t largest_evicted;
  struct link idle; /* segments, oldest first */
  struct free_blocks free;
};

static struct pool (*pools)[MEMORY_KINDS]; /* by device */

static uint64_t first_limit(const struct pool *pool) {
  const uint64_t most = pool->kind == C_ACC_MEMORY_DEVICE ? 4 * GIB : GIB;
  return MIN(pool->device->info.memory_bytes / 8, most);
}

static void forget_needs(struct pool *pool) {
  if (!pool->is_limit_set) pool->usage.limit_bytes = first_limit(pool);
  pool->room_bytes = pool->device->info.memory_bytes;
  pool->peak_bytes = pool->usage.live_bytes;
  pool->evicted_bytes = pool->largest_evicted = 0;
}

static void pool_init(struct pool *pool, struct device *device, c_acc_memory_kind kind) {
  pthread_mutex_init(&pool->lock, NULL);
  pool->device = device;
  pool->kind = kind;
  forget_needs(pool);
  list_init(&pool->idle);
  free_blocks_init(&pool->free);
}

c_acc_status pools_create(void) {
  pools = calloc((size_t)devices_count(), sizeof *pools);
  if (!pools) return FAIL_NO_HOST_MEMORY();
  for (int i = 0; i < devices_count(); ++i)
    for (int kind = 0; kind < MEMORY_KINDS; ++kind)
      pool_init(&pools[i][kind], device_at(i), (c_acc_memory_kind)kind);
  return C_ACC_SUCCESS;
}

void pools_destroy(void) {
  free(pools);
  pools = NULL;
}

struct pool *pool_of(const struct device *device, c_acc_memory_kind kind) {
  return &pools[device->index][kind];
}

/* Where a segment is a buffer object, allocations cannot share one: OpenCL leaves it undefined what
 * happens if two queues change a buffer at once. */
static bool can_split(void) { return !backend.memory_native; }

/* Needs the lock. An allocation keeps its whole segment from being given back, so the two may
 * differ only by this much. It tends to zero as the client fills the device. */
static size_t most_spare(const struct pool *pool, size_t capacity) {
  const uint64_t peak = MAX(pool->peak_bytes, pool->usage.live_bytes + capacity);
  const uint64_t unused = pool->room_bytes - MIN(peak, pool->room_bytes);
  return MIN(pool->usage.limit_bytes, unused / SPARE_SHARE);
}

/* Needs the lock. */
static size_t largest_segment(const struct pool *pool, size_t capacity) {
  const size_t spare = most_spare(pool, capacity), ratio = can_split() ? SPLIT_RATIO : WHOLE_RATIO;
  const size_t wanted = capacity > spare ? spare : capacity * (ratio - 1);
  return capacity + MIN(spare, can_split() ? MAX(wanted, LARGE_BYTES) : wanted);
}

/* Needs the lock. The block is in no list. What it has beyond `capacity` stays free. */
static void *hand_out(struct pool *pool, struct block *block, size_t capacity, size_t bytes) {
  struct block *rest = block;
  /* Without host memory for the split, the allocation gets the whole block. */
  if (can_split() && block_capacity(block) > capacity &&
      block_split(rest, capacity, &block) == C_ACC_SUCCESS)
    free_blocks_add(&pool->free, rest);
  else
    fence_clear(&block->fence);
  ++block->segment->busy_blocks;
  ++pool->usage.live_count;
  pool->usage.live_bytes += bytes;
  pool->peak_bytes = MAX(pool->peak_bytes, pool->usage.live_bytes);
  block_make_live(block, bytes);
  return block_base(block);
}

/* Needs the lock. */
static void end_idleness(struct pool *pool, struct segment *segment) {
  list_remove(&segment->in_idle);
  pool->usage.cached_bytes -= segment->bytes;
}

/* Needs the lock. Takes an idle segment out of the pool. The caller destroys it outside the lock,
 * since that waits for the device. */
static void withdraw(struct pool *pool, struct segment *segment) {
  end_idleness(pool, segment);
  pool->usage.held_bytes -= segment->bytes;
  for (struct link *at = segment->blocks.next; at != &segment->blocks; at = at->next)
    free_blocks_remove(&pool->free, LIST_ITEM(at, struct block, in_segment));
}

/* Needs the lock. Withdraws a segment because of the limit, and notes that for adapt_limit. */
static void evict(struct pool *pool, struct segment *segment) {
  withdraw(pool, segment);
  pool->evicted_bytes += segment->bytes;
  pool->largest_evicted = MAX(pool->largest_evicted, segment->bytes);
}

/* Gives back the oldest idle segments: all, or those above the limit. */
static c_acc_status shrink(struct pool *pool, bool to_nothing) {
  for (;;) {
    struct segment *oldest = NULL;
    pthread_mutex_lock(&pool->lock);
    if (pool->usage.cached_bytes > (to_nothing ? 0 : pool->usage.limit_bytes)) {
      oldest = LIST_ITEM(pool->idle.next, struct segment, in_idle);
      (to_nothing ? withdraw : evict)(pool, oldest);
    }
    pthread_mutex_unlock(&pool->lock);
    if (!oldest) return C_ACC_SUCCESS;
    TRY(segment_destroy(oldest));
  }
}

/* Other processes and libraries use the device too. Without an answer, the last one stands. */
static void measure_room(struct pool *pool) {
  uint64_t available = 0;
  if (pool->kind != C_ACC_MEMORY_DEVICE ||
      device_result(pool->device, backend.device_memory(pool->device->index, &available)))
    return;
  pthread_mutex_lock(&pool->lock);
  pool->room_bytes = MIN(pool->usage.held_bytes + available, pool->device->info.memory_bytes);
  pthread_mutex_unlock(&pool->lock);
}

/* Needs the lock. Raises the limit if the pool must get again what it has evicted: the client is
 * then in a loop. One that needs much memory only once does not raise the limit. */
static void adapt_limit(struct pool *pool, size_t segment_bytes) {
  if (pool->is_limit_set || segment_bytes / 2 > pool->largest_evicted) return;
  const uint64_t missed = pool->evicted_bytes ? segment_bytes : 0;
  const uint64_t most =
      pool->kind == C_ACC_MEMORY_DEVICE ? pool->room_bytes / 3 * 2 : pool->room_bytes / 8;
  pool->evicted_bytes -= MIN(missed, pool->evicted_bytes);
  pool->usage.limit_bytes =
      MAX(pool->usage.limit_bytes, MIN(pool->usage.limit_bytes + missed, most));
}

/* Returns the size for a new segment. An idle one that is a little too small suggests an array that
 * grows: the new segment then gets room for more growth, and replaces the old, as *outgrown. */
static size_t plan_segment(struct pool *pool, size_t capacity, struct segment **outgrown) {
  const size_t least = capacity / OUTGROWN_RATIO;
  size_t bytes = capacity;
  if (capacity >= LARGE_BYTES) measure_room(pool);
  pthread_mutex_lock(&pool->lock);
  if (free_blocks_idle_segment(&pool->free, least, capacity, false)) {
    const size_t roomy = capacity_for(capacity + capacity / HEADROOM_SHARE);
    if (roomy <= largest_segment(pool, capacity)) bytes = roomy;
    if (capacity >= LARGE_BYTES)
      *outgrown = free_blocks_idle_segment(&pool->free, least, capacity, true);
    if (*outgrown) withdraw(pool, *outgrown);
  }
  adapt_limit(pool, bytes);
  pthread_mutex_unlock(&pool->lock);
  return bytes;
}

static c_acc_status add_segment(struct pool *pool, size_t bytes, struct block **block) {
  const size_t capacity = capacity_for(bytes);
  struct device *device = pool->device;
  struct segment *outgrown = NULL;
  const size_t planned = settings.checks ? capacity : plan_segment(pool, capacity, &outgrown);
  if (outgrown) TRY(segment_destroy(outgrown));
  c_acc_status status = segment_allocate(device, pool->kind, planned, block);
  if (status == C_ACC_ERROR_OUT_OF_MEMORY && planned > capacity)
    status = segment_allocate(device, pool->kind, capacity, block);
  if (status != C_ACC_ERROR_OUT_OF_MEMORY) return status;

  /* Both pools: on some devices the two kinds come from one memory. */
  for (int i = 0; i < MEMORY_KINDS; ++i) TRY(shrink(pool_of(device, (c_acc_memory_kind)i), true));
  status = segment_allocate(device, pool->kind, capacity, block);
  if (status != C_ACC_ERROR_OUT_OF_MEMORY) return status;
  return FAIL(status, "out of memory for %zu bytes of %s memory on device %d: %s", bytes,
              memory_kind_name(pool->kind), device->index, error_cause());
}

/* Returns NULL if no free block serves. */
static void *reuse(struct pool *pool, size_t bytes, struct stream *ordered_by) {
  const size_t capacity = capacity_for(bytes);
  void *pointer = NULL;
  pthread_mutex_lock(&pool->lock);
  struct block *block = free_blocks_find(
      &pool->free, &(struct need){capacity, largest_segment(pool, capacity), ordered_by});
  if (block) {
    if (!block->segment->busy_blocks) end_idleness(pool, block->segment);
    free_blocks_remove(&pool->free, block);
    pointer = hand_out(pool, block, capacity, bytes);
  }
  pthread_mutex_unlock(&pool->lock);
  return pointer;
}

c_acc_status pool_allocate(struct device *device, c_acc_memory_kind kind, size_t bytes,
                           struct stream *ordered_by, void **pointer) {
  struct pool *pool = pool_of(device, kind);
  /* The checking mode reuses nothing, so that a stale pointer is still known as such. */
  void *reused = settings.checks ? NULL : reuse(pool, bytes, ordered_by);
  if (reused) {
    *pointer = reused;
    return C_ACC_SUCCESS;
  }
  struct block *block = NULL;
  TRY(add_segment(pool, bytes, &block));
  pthread_mutex_lock(&pool->lock);
  ++pool->usage.backend_allocations;
  pool->usage.held_bytes += block_capacity(block);
  *pointer = hand_out(pool, block, capacity_for(bytes), bytes);
  pthread_mutex_unlock(&pool->lock);
  return C_ACC_SUCCESS;
}

c_acc_status pool_return(struct block *block, size_t bytes) {
  struct pool *pool = pool_of(block->device, block->kind);
  struct segment *segment = block->segment;
  pthread_mutex_lock(&pool->lock);
  --pool->usage.live_count;
  pool->usage.live_bytes -= bytes;
  free_blocks_add(&pool->free, block);
  const bool is_idle = --segment->busy_blocks == 0;
  if (is_idle) {
    list_append(&pool->idle, &segment->in_idle);
    pool->usage.cached_bytes += segment->bytes;
  }
  const bool is_too_large = is_idle && segment->bytes > pool->usage.limit_bytes;
  if (is_too_large) evict(pool, segment);
  const bool overflows = pool->usage.cached_bytes > pool->usage.limit_bytes;
  pthread_mutex_unlock(&pool->lock);
  if (is_too_large) return segment_destroy(segment);
  return overflows ? shrink(pool, false) : C_ACC_SUCCESS;
}

c_acc_status pool_set_limit(struct pool *pool, uint64_t bytes) {
  pthread_mutex_lock(&pool->lock);
  pool->usage.limit_bytes = bytes;
  pool->is_limit_set = true;
  pthread_mutex_unlock(&pool->lock);
  return shrink(pool, false);
}

c_acc_status pool_release(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  forget_needs(pool);
  pthread_mutex_unlock(&pool->lock);
  return shrink(pool, true);
}

c_acc_pool_info pool_usage(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  const c_acc_pool_info usage = pool->usage;
  pthread_mutex_unlock(&pool->lock);
  return usage;
}

uint64_t pool_free_bytes(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  const uint64_t bytes = pool->free.bytes;
  pthread_mutex_unlock(&pool->lock);
  return bytes;
}

struct bin_usage pool_bin_usage(struct pool *pool, int bin) {
  pthread_mutex_lock(&pool->lock);
  const struct bin_usage usage = free_blocks_usage(&pool->free, bin);
  pthread_mutex_unlock(&pool->lock);
  return usage;
}
