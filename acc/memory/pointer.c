#include "pointer.h"

#include "acc/base/error.h"
#include "acc/base/settings.h"
#include "acc/runtime/plugin.h"
#include "block.h"

static const struct mapping_checks *_Atomic mapping_checks;

void memory_use_checks(const struct mapping_checks *checks) {
  if (!mapping_checks) mapping_checks = checks;
}

static c_acc_status span_extent(const struct span *span, const char *name, const void *pointer,
                                size_t *extent) {
  const size_t offset = (size_t)((const char *)pointer - span->base);
  if (!span->bytes)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s (%p) was already freed%s", name, pointer,
                span->was_mapped ? ": it is the stale address of a mapping that has ended" : "");
  *extent = offset < span->bytes ? span->bytes - offset : 0;
  return C_ACC_SUCCESS;
}

/* Replaces the message of a refusal with a better one, if the pointer is mapped host data. */
static c_acc_status refused_as_host_address(struct device *device, const char *name,
                                            const void *pointer) {
  if (mapping_checks) TRY(mapping_checks->refuse_host_address(device, name, pointer));
  return C_ACC_ERROR_ARGUMENT;
}

/* Of memory that is not ours. */
static c_acc_status foreign_extent(struct device *device, const void *pointer, size_t *extent) {
  if (!backend.memory_extent) return FAIL(C_ACC_ERROR_ARGUMENT, "c_acc did not allocate it");
  TRY(device_result(device, backend.memory_extent(device->index, pointer, extent)));
  if (!settings.checks || *extent != SIZE_MAX) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "it is ordinary host memory, which this device could use, but "
                                    "most GPUs could not (found by C_ACC_CHECK_MEMORY)");
}

static c_acc_status device_extent(struct device *device, const char *name, const void *pointer,
                                  size_t *extent) {
  if (!pointer) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
  const struct span span = block_find(pointer);
  if (!span.base) {
    const c_acc_status status = foreign_extent(device, pointer, extent);
    if (status != C_ACC_ERROR_ARGUMENT) return status;
    error_fail(status, "%s (%p) is not memory of device %d: %s", name, pointer, device->index,
               error_cause());
    return refused_as_host_address(device, name, pointer);
  }
  if (span.kind != C_ACC_MEMORY_DEVICE) {
    error_fail(C_ACC_ERROR_ARGUMENT, "%s (%p) is pinned memory, not device memory", name, pointer);
    return refused_as_host_address(device, name, pointer);
  }
  if (span.device != device)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s (%p) is memory of device %d, not of device %d", name,
                pointer, span.device->index, device->index);
  return span_extent(&span, name, pointer, extent);
}

c_acc_status memory_extent(struct device *device, const char *name, const void *pointer,
                           size_t *extent) {
  TRY(device_extent(device, name, pointer, extent));
  if (!settings.checks || !mapping_checks) return C_ACC_SUCCESS;
  return mapping_checks->refuse_stale_copy(device, name, pointer);
}

c_acc_status memory_check_size(size_t bytes) {
  if (bytes <= PTRDIFF_MAX) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "bytes is %zu, which is negative or has overflowed", bytes);
}

static c_acc_status check_room(const char *name, const void *pointer, size_t bytes, size_t extent,
                               enum origin origin) {
  TRY(memory_check_size(bytes));
  if (bytes <= extent) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s (%p) has %zu bytes left in its %s, not %zu", name, pointer,
              extent, origin == ORIGIN_PIN ? "pinned range" : "allocation", bytes);
}

c_acc_status memory_check_device(struct device *device, const char *name, const void *pointer,
                                 size_t bytes) {
  size_t extent = 0;
  TRY(memory_extent(device, name, pointer, &extent));
  return check_room(name, pointer, bytes, extent, ORIGIN_ALLOCATE);
}

c_acc_status memory_check_device_side(struct device *device, const char *name, const void *pointer,
                                      size_t bytes) {
  size_t extent = 0;
  TRY(device_extent(device, name, pointer, &extent));
  return check_room(name, pointer, bytes, extent, ORIGIN_ALLOCATE);
}

c_acc_status memory_check_host(const char *name, const void *pointer, size_t bytes,
                               bool *is_pinned) {
  if (!pointer) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
  const struct span span = block_find(pointer);
  size_t extent = SIZE_MAX;
  *is_pinned = span.base && (span.origin != ORIGIN_PIN || backend.memory_pin);
  if (span.base && span.kind == C_ACC_MEMORY_DEVICE)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s (%p) is device memory, not host memory", name, pointer);
  if (span.base) TRY(span_extent(&span, name, pointer, &extent));
  return check_room(name, pointer, bytes, extent, span.origin);
}
