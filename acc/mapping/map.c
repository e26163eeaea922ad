#include "map.h"

#include "acc/memory/memory.h"
#include "acc/memory/pool.h"
#include "acc/runtime/lifecycle.h"
#include "checks.h"
#include "common/input_struct.h"
#include "dump.h"
#include "update.h"

/* Zero bytes stand for the address alone. */
static void *look_up(struct device *device, const void *host, size_t bytes) {
  return table_device_address(table_of(device), (struct request){host, bytes ? bytes : 1, NULL});
}

/* The references may have come from any stream, so the memory is freed behind all. */
static c_acc_status free_copy(void *address) {
  block_set_mapped(address, false);
  return memory_free(address, NULL);
}

/* Needs the mapping held alone. */
static c_acc_status end_mapping(struct device *device, struct mapping *mapping) {
  void *address = (void *)mapping->on_device.start;
  table_remove(table_of(device), mapping);
  return address ? free_copy(address) : C_ACC_SUCCESS;
}

static c_acc_status create_copy(struct mapping *mapping, struct request request, unsigned flags,
                                struct stream *stream) {
  void *address = NULL;
  TRY(checks_begin(mapping));
  TRY(pool_allocate(stream->device, C_ACC_MEMORY_DEVICE, request.bytes, NULL, &address));
  block_set_mapped(address, true);
  const c_acc_status status = table_place(table_of(stream->device), mapping, address);
  if (status != C_ACC_SUCCESS) free_copy(address);
  if (status != C_ACC_SUCCESS || !(flags & C_ACC_MAP_IN)) return status;
  TRY(mapping_transfer(mapping, C_ACC_TO_DEVICE, request, stream));
  if (block_find(request.host).base) fence_place(&mapping->filled, stream); /* else it is done */
  return C_ACC_SUCCESS;
}

/* Whoever maps may use the data next, without knowing that another stream still brings it. */
static c_acc_status await_copy(struct mapping *mapping, const struct stream *stream) {
  if (fence_has_passed(&mapping->filled, stream->is_default ? NULL : stream)) return C_ACC_SUCCESS;
  return fence_await(&mapping->filled);
}

static c_acc_status share_copy(struct mapping *mapping, struct request request, unsigned flags,
                               const struct stream *stream) {
  TRY(check_host_is_live(mapping));
  if (flags & C_ACC_MAP_IN) TRY(check_nothing_to_copy(stream->device, mapping, request));
  return await_copy(mapping, stream);
}

static c_acc_status add_reference(struct request request, enum reference reference, unsigned flags,
                                  struct stream *stream, void **address) {
  struct device *device = stream->device;
  struct mapping *mapping = NULL;
  bool is_pinned = false;
  TRY(memory_check_host("host", request.host, request.bytes, &is_pinned));
  TRY(table_hold(table_of(device), request, HOLD_OR_ADD, &mapping));
  const bool is_new = !mapping->on_device.start;
  const c_acc_status status = is_new ? create_copy(mapping, request, flags, stream)
                                     : share_copy(mapping, request, flags, stream);
  if (status == C_ACC_SUCCESS) {
    ++*(reference == REFERENCE_DYNAMIC ? &mapping->dynamic_references
                                       : &mapping->structured_references);
    *address = mapping_address(mapping, request.host);
  }
  if (status != C_ACC_SUCCESS && is_new)
    end_mapping(device, mapping);
  else
    table_let_go(table_of(device), mapping);
  return status;
}

c_acc_status map_enter(struct request request, enum reference reference, unsigned flags,
                       c_acc_stream stream, void **address, struct device **device) {
  struct stream *on = NULL;
  void *copy = NULL;
  TRY(request_check(request));
  TRY(stream_get_running(stream, &on));
  /* A scope copies back on the default stream. Creating it only then could fail, and lose data. */
  if (reference == REFERENCE_STRUCTURED)
    TRY(stream_get_default(on->device, &(struct stream *){NULL}));
  if (request.bytes)
    TRY(add_reference(request, reference, flags, on, &copy));
  else
    copy = look_up(on->device, request.host, 0);
  if (address) *address = copy;
  *device = on->device;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_map(const void *host, size_t bytes, unsigned flags, const char *label,
                       c_acc_stream stream, void **address) {
  ENTER();
  REQUIRE_FLAGS(flags, C_ACC_MAP_IN);
  struct device *device = NULL;
  return map_enter((struct request){host, bytes, label}, REFERENCE_DYNAMIC, flags, stream, address,
                   &device);
}

/* Needs the mapping held alone, and lets go of it. */
static c_acc_status drop_dynamic(struct mapping *mapping, struct request request, unsigned flags,
                                 struct stream *stream, c_acc_unmap_outcome *outcome) {
  const uint64_t before = mapping->dynamic_references;
  const uint64_t left = before && !(flags & C_ACC_MAP_FINALIZE) ? before - 1 : 0;
  c_acc_status status = C_ACC_SUCCESS;
  if (left || mapping->structured_references) {
    mapping->dynamic_references = left;
    *outcome = C_ACC_UNMAP_KEPT;
  } else {
    if (flags & C_ACC_MAP_OUT) status = await_copy(mapping, stream);
    if (flags & C_ACC_MAP_OUT && status == C_ACC_SUCCESS)
      status = mapping_transfer(mapping, C_ACC_TO_HOST, request, stream);
    *outcome = C_ACC_UNMAP_RELEASED;
    if (status == C_ACC_SUCCESS) return end_mapping(stream->device, mapping);
  }
  table_let_go(table_of(stream->device), mapping);
  return status;
}

c_acc_status c_acc_unmap(const void *host, size_t bytes, unsigned flags, c_acc_stream stream,
                         c_acc_unmap_outcome *outcome) {
  ENTER();
  REQUIRE_FLAGS(flags, C_ACC_MAP_OUT | C_ACC_MAP_FINALIZE);
  const struct request request = {host, bytes, NULL};
  struct stream *on = NULL;
  struct mapping *mapping = NULL;
  c_acc_unmap_outcome result = C_ACC_UNMAP_ABSENT;
  TRY(request_check(request));
  TRY(stream_get_running(stream, &on));
  if (bytes) TRY(table_hold(table_of(on->device), request, HOLD_ALONE, &mapping));
  if (mapping)
    TRY(drop_dynamic(mapping, request, flags, on, &result));
  else if (bytes)
    c_acc_log(2, "nothing to unmap: %zu bytes at %p, device %d", bytes, host, on->device->index);
  if (outcome) *outcome = result;
  return C_ACC_SUCCESS;
}

static c_acc_status copy_back(struct device *device, struct mapping *mapping,
                              struct request request) {
  struct stream *stream = NULL;
  TRY(stream_get_default(device, &stream));
  return mapping_transfer(mapping, C_ACC_TO_HOST, request, stream);
}

c_acc_status map_leave_structured(struct device *device, struct request request, unsigned flags) {
  struct mapping *mapping = NULL;
  TRY(table_hold(table_of(device), request, HOLD_ALONE, &mapping));
  if (--mapping->structured_references || mapping->dynamic_references) {
    table_let_go(table_of(device), mapping);
    return C_ACC_SUCCESS;
  }
  const c_acc_status copied =
      flags & C_ACC_MAP_OUT ? copy_back(device, mapping, request) : C_ACC_SUCCESS;
  TRY(end_mapping(device, mapping));
  return copied;
}

static void abandon_mappings(struct device *device) {
  for (c_acc_mapping_info info; (info = table_describe(table_of(device), NULL)).bytes;) {
    struct mapping *mapping = NULL;
    dump_leaked_mapping(device, &info);
    table_hold(table_of(device), (struct request){info.host, info.bytes, NULL}, HOLD_ALONE,
               &mapping);
    end_mapping(device, mapping);
  }
}

void map_abandon_all(void) {
  for (int i = 0; i < devices_count(); ++i) abandon_mappings(device_at(i));
}

c_acc_status c_acc_mapped(int device, const void *host, size_t bytes, int *is_mapped) {
  ENTER();
  REQUIRE_POINTER(is_mapped);
  struct device *found = NULL;
  TRY(request_check((struct request){host, bytes, NULL}));
  TRY(device_find(device, &found));
  *is_mapped = look_up(found, host, bytes) != NULL;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_device_address(int device, const void *host, size_t bytes, void **address) {
  ENTER();
  REQUIRE_POINTER(address);
  const struct request request = {host, bytes, NULL};
  struct device *found = NULL;
  TRY(request_check(request));
  TRY(device_find(device, &found));
  void *copy = look_up(found, host, bytes);
  if (!copy && bytes) {
    /* The slower way tells an overlap from an absence. */
    struct mapping *mapping = NULL;
    TRY(table_hold(table_of(found), request, HOLD_SHARED, &mapping));
    if (!mapping) return refuse_absent(found, request);
    copy = mapping_address(mapping, host);
    table_let_go(table_of(found), mapping);
  }
  *address = copy;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_host_address(int device, const void *address, void **host) {
  ENTER();
  REQUIRE_POINTER(host);
  struct device *found = NULL;
  TRY(device_find(device, &found));
  void *original = table_host_address(table_of(found), address);
  if (!original)
    return FAIL(C_ACC_ERROR_NOT_MAPPED, "%p is not within the copy of a mapping on device %d",
                address, found->index);
  *host = original;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_mapping_count(int device, uint64_t *count) {
  ENTER();
  REQUIRE_POINTER(count);
  struct device *found = NULL;
  TRY(device_find(device, &found));
  *count = table_of(found)->count;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_mapping_query(int device, const void *host, c_acc_mapping_info *info) {
  ENTER();
  struct device *found = NULL;
  TRY(device_find(device, &found));
  const c_acc_mapping_info ours = table_describe(table_of(found), host);
  return error_in_call(input_write_struct("info", info, &ours, sizeof ours));
}
