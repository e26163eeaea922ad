#include "segment.h"

#include "acc/base/error.h"
#include "acc/runtime/device.h"
#include "acc/runtime/plugin.h"

#include <stdlib.h>

static struct block *block_at(const struct segment *segment, struct link *link) {
  return link == &segment->blocks ? NULL : LIST_ITEM(link, struct block, in_segment);
}

struct block *block_below(const struct block *block) {
  return block_at(block->segment, block->in_segment.previous);
}

struct block *block_above(const struct block *block) {
  return block_at(block->segment, block->in_segment.next);
}

static void delete_block(struct block *block) {
  list_remove(&block->in_segment);
  fence_clear(&block->fence);
  free(block);
}

static void give_back(const struct block *block, void *base) {
  const int device = block->device->index;
  if (block->origin != ORIGIN_PIN)
    backend.memory_free(device, block->kind, base);
  else if (backend.memory_pin)
    backend.memory_unpin(device, base);
}

/* Ends the records of a segment, and leaves its memory alone. */
static void forget(struct segment *segment) {
  for (struct link *at = segment->blocks.next; at != &segment->blocks;) {
    struct block *block = block_at(segment, at);
    at = at->next;
    block_unindex(block);
    delete_block(block);
  }
  free(segment);
}

/* The records go first, since the plugin may hand the address to another thread at once. */
static void release(struct segment *segment) {
  const struct block *first = block_at(segment, segment->blocks.next);
  const struct block like = {.device = first->device, .kind = first->kind, .origin = first->origin};
  void *base = segment->base;
  forget(segment);
  give_back(&like, base);
}

static c_acc_status add_records(const struct block *value, struct block **result) {
  struct segment *segment = malloc(sizeof *segment);
  struct block *block = malloc(sizeof *block);
  c_acc_status status = segment && block ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
  if (status == C_ACC_SUCCESS) {
    *segment = (struct segment){.base = block_base(value), .bytes = block_capacity(value)};
    *block = *value;
    block->segment = segment;
    list_init(&segment->blocks);
    list_append(&segment->blocks, &block->in_segment);
    status = block_index(block);
  }
  if (status == C_ACC_SUCCESS) {
    *result = block;
  } else {
    free(segment);
    free(block);
  }
  return status;
}

/* Takes over the memory, also when it fails. */
static c_acc_status take_over(const struct block *value, struct block **block) {
  const c_acc_status status = add_records(value, block);
  if (status != C_ACC_SUCCESS) give_back(value, block_base(value));
  return status;
}

c_acc_status segment_allocate(struct device *device, c_acc_memory_kind kind, size_t bytes,
                              struct block **block) {
  void *base = NULL;
  TRY(device_result(device, backend.memory_allocate(device->index, kind, bytes, &base)));
  return take_over(&(struct block){range_of(base, bytes), .device = device, .kind = kind}, block);
}

c_acc_status segment_adopt(struct device *device, void *native, struct block **block) {
  void *base = NULL;
  size_t bytes = 0;
  TRY(device_result(device, backend.memory_adopt(device->index, native, &base, &bytes)));
  TRY(take_over(&(struct block){range_of(base, bytes), .device = device, .origin = ORIGIN_ADOPT},
                block));
  block_make_live(*block, bytes);
  return C_ACC_SUCCESS;
}

/* The records come first, so that the plugin never sees ranges that overlap. */
c_acc_status segment_pin(struct device *device, void *host, size_t bytes) {
  struct block *block = NULL;
  TRY(add_records(&(struct block){range_of(host, bytes), .device = device,
                                  .kind = C_ACC_MEMORY_PINNED, .origin = ORIGIN_PIN},
                  &block));
  const c_acc_status status =
      backend.memory_pin ? backend.memory_pin(device->index, host, bytes) : C_ACC_SUCCESS;
  if (status == C_ACC_SUCCESS)
    block_make_live(block, bytes);
  else
    forget(block->segment);
  return device_result(device, status);
}

c_acc_status segment_destroy(struct segment *segment) {
  /* If a wait fails, work may still touch the memory: it stays indexed until finalize. */
  for (struct block *at = block_at(segment, segment->blocks.next); at; at = block_above(at))
    TRY(fence_await(&at->fence));
  release(segment);
  return C_ACC_SUCCESS;
}

c_acc_status block_split(struct block *block, size_t capacity, struct block **result) {
  struct block *lower = malloc(sizeof *lower);
  if (!lower) return FAIL_NO_HOST_MEMORY();
  *lower = (struct block){range_of(block_base(block), capacity), .device = block->device,
                          .kind = block->kind, .segment = block->segment};
  const c_acc_status status = block_index_split(lower, block);
  if (status != C_ACC_SUCCESS) {
    free(lower);
    return status;
  }
  list_append(&block->in_segment, &lower->in_segment); /* which puts it before `block` */
  *result = lower;
  return C_ACC_SUCCESS;
}

void block_merge_below(struct block *block) {
  struct block *lower = block_below(block);
  block_index_merge(lower, block);
  block->was_mapped = block->was_mapped && lower->was_mapped;
  delete_block(lower);
}

void blocks_destroy_all(void) {
  for (const struct block *first; (first = block_lowest());) {
    for (const struct block *at = first; at; at = block_above(at))
      if (at->bytes)
        c_acc_log(1, "leaked: %zu bytes of %s memory at %p, device %d", at->bytes,
                  memory_kind_name(at->kind), (void *)block_base(at), at->device->index);
    release(first->segment);
  }
}
