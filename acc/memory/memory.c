#include "memory.h"

#include "acc/runtime/lifecycle.h"
#include "acc/runtime/plugin.h"
#include "acc/runtime/stream.h"
#include "common/input_struct.h"
#include "pool.h"

static c_acc_status check_kind(c_acc_memory_kind kind) {
  if ((unsigned)kind < MEMORY_KINDS) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "kind is %d; use C_ACC_MEMORY_DEVICE or C_ACC_MEMORY_PINNED",
              (int)kind);
}

c_acc_status memory_allocate(c_acc_memory_kind kind, size_t bytes, c_acc_stream stream,
                             void **pointer) {
  REQUIRE_POINTER(pointer);
  TRY(check_kind(kind));
  TRY(memory_check_size(bytes));
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  /* The host writes pinned memory at once, so a stream's order does not protect it. Nor does it
   * protect the memory of a graph, which may be launched on another. */
  const bool is_ordered = stream && kind == C_ACC_MEMORY_DEVICE && !found->recording;
  if (bytes) return pool_allocate(found->device, kind, bytes, is_ordered ? found : NULL, pointer);
  *pointer = NULL;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_memory_allocate(c_acc_memory_kind kind, size_t bytes, c_acc_stream stream,
                                   void **pointer) {
  ENTER();
  return memory_allocate(kind, bytes, stream, pointer);
}

c_acc_status memory_return(struct block *block, size_t bytes) {
  return block->origin == ORIGIN_ALLOCATE ? pool_return(block, bytes)
                                          : segment_destroy(block->segment);
}

c_acc_status memory_free(void *pointer, struct stream *stream) {
  struct fence fence = {0};
  if (stream)
    fence_place(&fence, stream);
  else
    fence_place_on_all(&fence);
  struct block *block = NULL;
  size_t bytes = 0;
  const c_acc_status status = block_retire(pointer, &block, &bytes);
  if (status != C_ACC_SUCCESS) {
    fence_clear(&fence);
    return status;
  }
  block->fence = fence;
  return memory_return(block, bytes);
}

c_acc_status c_acc_memory_free(void *pointer, c_acc_stream stream) {
  ENTER();
  if (!pointer) return C_ACC_SUCCESS;
  if (!stream) return memory_free(pointer, NULL);
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  struct recorder *recording = stream_lock_recording(found);
  if (!recording) return memory_free(pointer, found);
  const c_acc_status status = recording->keep_memory(recording, pointer);
  stream_unlock_recording(found);
  return status;
}

c_acc_status c_acc_memory_extent(int device, const void *pointer, size_t *bytes) {
  ENTER();
  REQUIRE_POINTER(bytes);
  struct device *found = NULL;
  TRY(device_get(device, &found));
  return memory_extent(found, "the pointer", pointer, bytes);
}

c_acc_status c_acc_memory_is_fine_grained(int device, const void *pointer, int *is_fine_grained) {
  ENTER();
  REQUIRE_POINTER(is_fine_grained);
  struct device *found = NULL;
  TRY(device_get(device, &found));
  *is_fine_grained = backend.memory_is_fine_grained && !block_find(pointer).base &&
                     backend.memory_is_fine_grained(found->index, pointer);
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_memory_native(int device, const void *pointer, void **native, size_t *offset) {
  ENTER();
  REQUIRE_POINTER(native);
  REQUIRE_POINTER(offset);
  struct device *found = NULL;
  TRY(device_get(device, &found));
  TRY(memory_check_device(found, "pointer", pointer, 0));
  *offset = 0;
  *native = backend.memory_native ? backend.memory_native(pointer, offset) : (void *)pointer;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_memory_adopt(int device, void *native, void **pointer) {
  ENTER();
  REQUIRE_POINTER(pointer);
  if (!backend.memory_adopt) return plugin_lacks("memory objects; pass the pointer as it is");
  REQUIRE_POINTER(native);
  struct device *found = NULL;
  struct block *block = NULL;
  TRY(device_get(device, &found));
  TRY(segment_adopt(found, native, &block));
  *pointer = block_base(block);
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_memory_pin(void *host, size_t bytes) {
  ENTER();
  if (!bytes) return C_ACC_SUCCESS;
  REQUIRE_POINTER(host);
  TRY(memory_check_size(bytes));
  struct device *device = NULL;
  TRY(device_get(C_ACC_SELECTED, &device));
  return segment_pin(device, host, bytes);
}

c_acc_status c_acc_memory_unpin(void *host) {
  ENTER();
  if (!host) return C_ACC_SUCCESS;
  struct block *block = NULL;
  TRY(streams_synchronize(NULL));
  TRY(block_retire_pinned(host, &block));
  return segment_destroy(block->segment);
}

c_acc_status c_acc_device_memory(int device, uint64_t *available_bytes) {
  ENTER();
  REQUIRE_POINTER(available_bytes);
  struct device *found = NULL;
  TRY(device_get(device, &found));
  TRY(device_result(found, backend.device_memory(found->index, available_bytes)));
  *available_bytes += pool_free_bytes(pool_of(found, C_ACC_MEMORY_DEVICE));
  return C_ACC_SUCCESS;
}

static c_acc_status find_pool(int device, c_acc_memory_kind kind, struct pool **pool) {
  struct device *found = NULL;
  TRY(device_find(device, &found));
  TRY(check_kind(kind));
  *pool = pool_of(found, kind);
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_pool_query(int device, c_acc_memory_kind kind, c_acc_pool_info *info) {
  ENTER();
  struct pool *pool = NULL;
  TRY(find_pool(device, kind, &pool));
  const c_acc_pool_info usage = pool_usage(pool);
  return error_in_call(input_write_struct("info", info, &usage, sizeof usage));
}

c_acc_status c_acc_pool_limit(int device, c_acc_memory_kind kind, uint64_t bytes) {
  ENTER();
  struct pool *pool = NULL;
  TRY(find_pool(device, kind, &pool));
  return pool_set_limit(pool, bytes);
}

c_acc_status c_acc_pool_release(int device, c_acc_memory_kind kind) {
  ENTER();
  struct pool *pool = NULL;
  TRY(find_pool(device, kind, &pool));
  return pool_release(pool);
}
