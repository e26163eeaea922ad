#include "block.h"

#include "acc/base/error.h"
#include "acc/runtime/device.h"
#include "acc/runtime/plugin.h"

#include <stdlib.h>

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
  return RANGE_ITEM(range_find(&all, range_of(pointer, 1)), struct block, in_index);
}

static void release(struct block *block) {
  fence_clear(&block->fence);
  backend.memory_free(block->device->index, block->kind, block->base);
  free(block);
}

/* Takes over the memory, also when it fails. */
static c_acc_status add_to_index(const struct block *value, struct block **result) {
  struct block *block = malloc(sizeof *block);
  bool is_indexed = false;
  if (block) {
    *block = *value;
    block->epoch = frees;
    block->in_index = range_of(block->base, block->capacity);
    pthread_rwlock_wrlock(&lock);
    is_indexed = range_insert(&all, &block->in_index) == C_ACC_SUCCESS;
    pthread_rwlock_unlock(&lock);
  }
  if (is_indexed) {
    *result = block;
    return C_ACC_SUCCESS;
  }
  backend.memory_free(value->device->index, value->kind, value->base);
  free(block);
  return FAIL_NO_HOST_MEMORY();
}

c_acc_status block_create(struct device *device, c_acc_memory_kind kind, size_t capacity,
                          struct block **block) {
  void *base = NULL;
  TRY(device_result(device, backend.memory_allocate(device->index, kind, capacity, &base)));
  return add_to_index(
      &(struct block){.base = base, .capacity = capacity, .device = device, .kind = kind}, block);
}

c_acc_status block_adopt(struct device *device, void *native, void **pointer) {
  void *base = NULL;
  size_t bytes = 0;
  struct block *block = NULL;
  TRY(device_result(device, backend.memory_adopt(device->index, native, &base, &bytes)));
  TRY(add_to_index(
      &(struct block){
          .base = base, .capacity = bytes, .bytes = bytes, .device = device, .is_adopted = true},
      &block));
  *pointer = base;
  return C_ACC_SUCCESS;
}

c_acc_status block_destroy(struct block *block) {
  /* If the wait fails, work may still touch the memory: it stays indexed until finalize. */
  TRY(fence_await(&block->fence));
  pthread_rwlock_wrlock(&lock);
  range_remove(&all, &block->in_index);
  pthread_rwlock_unlock(&lock);
  release(block);
  return C_ACC_SUCCESS;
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
    span = (struct span){block->base,   block->capacity, block->bytes,
                         block->device, block->kind,     block->epoch};
  pthread_rwlock_unlock(&lock);
  if (span.bytes) recent.spans[recent.count++ % RECENT_SPANS] = span;
  return span;
}

uint64_t block_epoch(void) { return frees; }

bool block_is_live(const void *base, uint64_t epoch) {
  const struct span span = block_find(base);
  return span.bytes && span.epoch == epoch;
}

void block_set_mapped(const void *pointer, bool is_mapped) {
  pthread_rwlock_rdlock(&lock);
  struct block *block = search(pointer);
  if (block) block->is_mapped = is_mapped;
  pthread_rwlock_unlock(&lock);
}

c_acc_status block_retire(void *pointer, struct block **result, size_t *bytes) {
  pthread_rwlock_rdlock(&lock);
  struct block *block = search(pointer);
  const char *base = block ? block->base : NULL;
  const bool is_mapped = block && block->is_mapped;
  /* By exchange, so that of two threads that free one pointer, one gets the error. */
  *bytes = base == pointer && !is_mapped ? atomic_exchange(&block->bytes, 0) : 0;
  pthread_rwlock_unlock(&lock);

  if (!base)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%p is not a live allocation of c_acc_memory_allocate",
                pointer);
  if (is_mapped)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%p is the copy of mapped data; unmap that instead", pointer);
  if (base != pointer)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%p is %td bytes into an allocation; pass its start", pointer,
                (char *)pointer - base);
  if (!*bytes) return FAIL(C_ACC_ERROR_ARGUMENT, "%p was already freed", pointer);
  ++frees;
  *result = block;
  return C_ACC_SUCCESS;
}

void blocks_destroy_all(void) {
  for (struct range *first; (first = range_next(&all, 0));) {
    struct block *block = RANGE_ITEM(first, struct block, in_index);
    if (block->bytes)
      c_acc_log(1, "leaked: %zu bytes of %s memory at %p, device %d", block->bytes,
                memory_kind_name(block->kind), (void *)block->base, block->device->index);
    range_remove(&all, first);
    release(block);
  }
  ++frees;
}
