#include "block.h"

#include "acc/base/error.h"

#include <pthread.h>

enum { RECENT_SPANS = 8 };

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static struct range_set all;

/* Each thread remembers the live spans that it found, until any allocation is freed. */
static _Atomic uint64_t frees;
static _Thread_local struct {
  uint64_t frees;
  unsigned count;
  struct span spans[RECENT_SPANS];
} recent;

/* Needs the lock. */
static struct block *search(const void *pointer) {
  return RANGE_ITEM(range_find(&all, range_of(pointer, 1)), struct block, range);
}

static c_acc_status refuse_overlap(const struct block *added, const struct block *found) {
  const void *start = block_base(found), *end = (const void *)found->range.end;
  if (added->origin != ORIGIN_PIN)
    return FAIL(C_ACC_ERROR_STALE,
                "new memory lies in the pinned array [%p, %p), so that was freed without "
                "c_acc_memory_unpin",
                start, end);
  return FAIL(C_ACC_ERROR_ARGUMENT, "the range [%p, %p) overlaps [%p, %p), which is %s memory",
              (void *)added->range.start, (void *)added->range.end, start, end,
              memory_kind_name(found->kind));
}

c_acc_status block_index(struct block *block) {
  pthread_rwlock_wrlock(&lock);
  const struct block *found = RANGE_ITEM(range_find(&all, block->range), struct block, range);
  const c_acc_status status =
      found ? refuse_overlap(block, found) : range_insert(&all, &block->range);
  pthread_rwlock_unlock(&lock);
  return status;
}

void block_unindex(struct block *block) {
  pthread_rwlock_wrlock(&lock);
  range_remove(&all, &block->range);
  pthread_rwlock_unlock(&lock);
  if (block->bytes) ++frees;
}

/* A set orders its ranges by their ends, so a start can move in place. */
c_acc_status block_index_split(struct block *lower, struct block *upper) {
  pthread_rwlock_wrlock(&lock);
  const c_acc_status status = range_insert(&all, &lower->range);
  if (status == C_ACC_SUCCESS) upper->range.start = lower->range.end;
  pthread_rwlock_unlock(&lock);
  return status;
}

void block_index_merge(struct block *lower, struct block *upper) {
  pthread_rwlock_wrlock(&lock);
  range_remove(&all, &lower->range);
  upper->range.start = lower->range.start;
  pthread_rwlock_unlock(&lock);
}

struct block *block_lowest(void) {
  return RANGE_ITEM(range_next(&all, 0), struct block, range);
}

void block_make_live(struct block *block, size_t bytes) {
  atomic_store_explicit(&block->was_mapped, false, memory_order_relaxed);
  block->epoch = frees;
  block->bytes = bytes;
}

struct span block_find(const void *pointer) {
  const uint64_t frees_now = frees;
  if (recent.frees != frees_now) {
    recent.frees = frees_now;
    recent.count = 0;
  }
  for (unsigned i = 0; i < recent.count && i < RECENT_SPANS; ++i)
    if ((uintptr_t)pointer - (uintptr_t)recent.spans[i].base < recent.spans[i].capacity)
      return recent.spans[i];

  struct span span = {0};
  pthread_rwlock_rdlock(&lock);
  const struct block *block = search(pointer);
  if (block)
    span = (struct span){block_base(block), block_capacity(block), block->bytes,      block->device,
                         block->kind,       block->origin,         block->was_mapped, block->epoch};
  pthread_rwlock_unlock(&lock);
  if (span.bytes) recent.spans[recent.count++ % RECENT_SPANS] = span;
  return span;
}

uint64_t block_epoch(void) { return frees; }

bool block_is_live(const void *pointer, uint64_t epoch) {
  const struct span span = block_find(pointer);
  return span.bytes && span.epoch == epoch;
}

void block_set_mapped(const void *pointer, bool is_mapped) {
  pthread_rwlock_rdlock(&lock);
  struct block *block = search(pointer);
  if (block) {
    block->is_mapped = is_mapped;
    block->was_mapped = true;
  }
  pthread_rwlock_unlock(&lock);
}

/* Needs the lock. Of two threads that end one allocation, one gets zero from the exchange. */
static c_acc_status end_life(struct block *block, const char *pointer, size_t *bytes) {
  if (block->bytes && pointer != block_base(block))
    return FAIL(C_ACC_ERROR_ARGUMENT, "%p is %td bytes into %s; pass its start",
                (const void *)pointer, pointer - block_base(block),
                block->origin == ORIGIN_PIN ? "a pinned array" : "an allocation");
  *bytes = pointer == block_base(block) ? atomic_exchange(&block->bytes, 0) : 0;
  if (!*bytes) return FAIL(C_ACC_ERROR_ARGUMENT, "%p was already freed", (const void *)pointer);
  ++frees;
  return C_ACC_SUCCESS;
}

static c_acc_status check_freeable(const struct block *block, const void *pointer) {
  if (!block || block->origin == ORIGIN_PIN)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%p is not a live allocation of c_acc_memory_allocate%s",
                pointer, block ? "; c_acc_memory_unpin ends its pinning" : "");
  if (!block->is_mapped) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%p is the copy of mapped data; unmap that instead", pointer);
}

c_acc_status block_retire(void *pointer, struct block **block, size_t *bytes) {
  pthread_rwlock_rdlock(&lock);
  *block = search(pointer);
  c_acc_status status = check_freeable(*block, pointer);
  if (status == C_ACC_SUCCESS) status = end_life(*block, pointer, bytes);
  pthread_rwlock_unlock(&lock);
  return status;
}

c_acc_status block_retire_pinned(void *pointer, struct block **block) {
  pthread_rwlock_rdlock(&lock);
  *block = search(pointer);
  const c_acc_status status =
      *block && (*block)->origin == ORIGIN_PIN
          ? end_life(*block, pointer, &(size_t){0})
          : FAIL(C_ACC_ERROR_ARGUMENT, "%p was not pinned by c_acc_memory_pin", pointer);
  pthread_rwlock_unlock(&lock);
  return status;
}
