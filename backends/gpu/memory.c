#include "gpu.h"

static c_acc_status device_memory(int device, uint64_t *available_bytes) {
  size_t available = 0, total = 0;
  TRY(GPU_ON(device, gpu_memory_info(&available, &total)));
  *available_bytes = available;
  return C_ACC_SUCCESS;
}

static c_acc_status memory_allocate(int device, c_acc_memory_kind kind, size_t bytes,
                                    void **pointer) {
  if (kind == C_ACC_MEMORY_PINNED)
    return GPU_ON(device, gpu_pinned_allocate(pointer, bytes, GPU_PINNED_FOR_ALL_DEVICES));
  gpu_address address = 0;
  TRY(GPU_ON(device, gpu_allocate(&address, bytes)));
  *pointer = (void *)address;
  return C_ACC_SUCCESS;
}

static void memory_free(int device, c_acc_memory_kind kind, void *pointer) {
  if (kind == C_ACC_MEMORY_PINNED)
    GPU_QUIETLY_ON(device, gpu_pinned_free(pointer));
  else
    GPU_QUIETLY_ON(device, gpu_free((gpu_address)pointer));
}

static c_acc_status memory_pin(int device, void *host, size_t bytes) {
  return GPU_ON(device, gpu_pin(host, bytes, GPU_PIN_FOR_ALL_DEVICES));
}

static void memory_unpin(int device, void *host) { GPU_QUIETLY_ON(device, gpu_unpin(host)); }

static c_acc_status copy(void *opaque, c_acc_direction direction, void *destination,
                         const void *source, size_t bytes) {
  const struct stream *stream = opaque;
  const gpu_address to = (gpu_address)destination, from = (gpu_address)source;
  if (direction == C_ACC_TO_DEVICE)
    return GPU_ON(stream->device, gpu_copy_to_device(to, (void *)source, bytes, stream->native));
  if (direction == C_ACC_TO_HOST)
    return GPU_ON(stream->device, gpu_copy_to_host(destination, from, bytes, stream->native));
  return GPU_ON(stream->device, gpu_copy_on_device(to, from, bytes, stream->native));
}

static c_acc_status copy_box(void *opaque, c_acc_direction direction, void *destination,
                             const void *source, const c_acc_box *box) {
  const struct stream *stream = opaque;
  const gpu_box described = gpu_box_of(direction, destination, source, box);
  return GPU_ON(stream->device, gpu_copy_box(&described, stream->native));
}

static c_acc_status fill(void *opaque, void *destination, unsigned char value, size_t bytes) {
  const struct stream *stream = opaque;
  return GPU_ON(stream->device, gpu_fill((gpu_address)destination, value, bytes, stream->native));
}

void gpu_add_memory(c_acc_backend *table) {
  table->device_memory = device_memory;
  table->memory_allocate = memory_allocate;
  table->memory_free = memory_free;
  table->memory_extent = gpu_memory_extent;
  table->memory_is_fine_grained = gpu_memory_is_fine_grained;
  table->memory_pin = memory_pin;
  table->memory_unpin = memory_unpin;
  table->copy = copy;
  table->copy_box = copy_box;
  table->fill = fill;
}
