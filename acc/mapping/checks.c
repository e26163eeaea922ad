#include "checks.h"

#include "acc/base/error.h"
#include "acc/base/settings.h"
#include "acc/memory/block.h"
#include "acc/memory/copy.h"
#include "acc/memory/pointer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static c_acc_status refuse_host_address(struct device *device, const char *name,
                                        const void *pointer) {
  const c_acc_mapping_info mapping = table_describe(table_of(device), pointer);
  if (!mapping.bytes || (uintptr_t)mapping.host > (uintptr_t)pointer) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT,
              "%s (%p) is not memory of device %d, but a host address in the mapping \"%s\"; "
              "c_acc_device_address gives the device's",
              name, pointer, device->index, mapping.label);
}

c_acc_status refuse_absent(struct device *device, struct request request) {
  const void *host = table_host_address(table_of(device), request.host);
  if (host)
    return FAIL(C_ACC_ERROR_NOT_MAPPED,
                "%p is not mapped on device %d, but is the device's address of the mapping \"%s\"; "
                "pass the host's, which is %p",
                (const void *)request.host, device->index,
                table_describe(table_of(device), host).label, host);
  return FAIL(C_ACC_ERROR_NOT_MAPPED, "the range [%p, %p) of %zu bytes is not mapped on device %d",
              (const void *)request.host, (void *)((uintptr_t)request.host + request.bytes),
              request.bytes, device->index);
}

/* msync changes nothing here, and fails if a page of the range does not exist. */
static bool has_pages(struct range range) {
  const uintptr_t start = range.start - range.start % (uintptr_t)sysconf(_SC_PAGESIZE);
  return msync((void *)start, range.end - start, MS_ASYNC) == 0 || errno != ENOMEM;
}

c_acc_status check_host_is_live(const struct mapping *mapping) {
  const void *host = (const void *)mapping->on_host.start;
  if (!settings.checks) return C_ACC_SUCCESS;
  if (mapping->is_of_allocation ? block_is_live(host, mapping->host_epoch)
                                : has_pages(mapping->on_host))
    return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_STALE,
              "the mapping \"%s\" is stale: its host array at %p was freed without an unmap",
              mapping->label, host);
}

static char *snapshot_of(const struct mapping *mapping, const char *host) {
  return mapping->snapshot + ((uintptr_t)host - mapping->on_host.start);
}

/* Sets *first to the first byte that the host has changed and the device does not have, or to NULL.
 * The client may have copied it with a plain copy, which the present table does not see. */
static c_acc_status find_missing_change(struct device *device, const struct mapping *mapping,
                                        struct request request, const char **first) {
  struct stream *stream = NULL;
  TRY(streams_synchronize(device));
  TRY(stream_get_default(device, &stream));
  const char *host = request.host, *before = snapshot_of(mapping, host);
  char *on_device = malloc(request.bytes);
  if (!on_device) return FAIL_NO_HOST_MEMORY();
  const c_acc_status status =
      copy_submit(C_ACC_TO_HOST, on_device, mapping_address(mapping, host), request.bytes, stream);
  for (size_t i = 0; status == C_ACC_SUCCESS && i < request.bytes && !*first; ++i)
    if (host[i] != before[i] && host[i] != on_device[i]) *first = &host[i];
  free(on_device);
  return status;
}

static c_acc_status check_contents(struct device *device, struct mapping *mapping,
                                   struct request request, const char *advice) {
  const char *changed = NULL;
  if (!mapping->snapshot || mapping->is_in_graph ||
      memcmp(request.host, snapshot_of(mapping, request.host), request.bytes) == 0)
    return C_ACC_SUCCESS;
  TRY(find_missing_change(device, mapping, request, &changed));
  if (changed)
    return FAIL(C_ACC_ERROR_STALE,
                "the mapping \"%s\" is stale: the host has changed its byte %zu since the last "
                "copy; %s",
                mapping->label, (size_t)((uintptr_t)changed - mapping->on_host.start), advice);
  memcpy(snapshot_of(mapping, request.host), request.host, request.bytes);
  return C_ACC_SUCCESS;
}

c_acc_status check_nothing_to_copy(struct device *device, struct mapping *mapping,
                                   struct request request) {
  return check_contents(device, mapping, request,
                        "a map does not copy what is present, so update it, or unmap an array "
                        "before it is freed");
}

static c_acc_status check_attachments(const struct mapping *mapping) {
  for (struct range *at = range_next(&mapping->attachments, 0); at;
       at = range_next(&mapping->attachments, at->end)) {
    const struct attachment *attachment = RANGE_ITEM(at, struct attachment, member);
    if (attachment->has_target && !block_is_live(attachment->target, attachment->target_epoch))
      return FAIL(C_ACC_ERROR_STALE,
                  "the mapping \"%s\" is stale: the pointer at its byte %zu is attached to data "
                  "that was unmapped; detach it, or attach it again",
                  mapping->label, (size_t)(at->start - mapping->on_host.start));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status check_use(struct device *device, struct mapping *mapping) {
  const struct range host = mapping->on_host;
  TRY(check_host_is_live(mapping));
  TRY(check_attachments(mapping));
  return check_contents(device, mapping,
                        (struct request){(const char *)host.start, host.end - host.start, NULL},
                        "call c_acc_update_device first");
}

static c_acc_status refuse_stale_copy(struct device *device, const char *name,
                                      const void *pointer) {
  struct table *table = table_of(device);
  struct mapping *mapping = NULL;
  const char *host = table_host_address(table, pointer);
  if (host) TRY(table_hold(table, (struct request){host, 1, NULL}, HOLD_ALONE, &mapping));
  if (!mapping) return C_ACC_SUCCESS;
  const c_acc_status status = check_use(device, mapping);
  table_let_go(table, mapping);
  if (status == C_ACC_SUCCESS) return status;
  return FAIL(status, "%s (%p): %s", name, pointer, error_cause());
}

c_acc_status checks_begin(struct mapping *mapping) {
  static const struct mapping_checks checks = {refuse_host_address, refuse_stale_copy};
  memory_use_checks(&checks);
  if (!settings.checks) return C_ACC_SUCCESS;
  const void *host = (const void *)mapping->on_host.start;
  const size_t bytes = mapping->on_host.end - mapping->on_host.start;
  const struct span span = block_find(host);
  mapping->is_of_allocation = span.base && span.origin == ORIGIN_ALLOCATE;
  mapping->host_epoch = span.epoch;
  TRY(check_host_is_live(mapping));
  if (settings.checks < CHECK_CONTENTS) return C_ACC_SUCCESS;
  mapping->snapshot = malloc(bytes);
  if (!mapping->snapshot) return FAIL_NO_HOST_MEMORY();
  memcpy(mapping->snapshot, host, bytes);
  return C_ACC_SUCCESS;
}

c_acc_status checks_note_copy(struct mapping *mapping, const char *host, size_t bytes,
                              struct stream *stream) {
  if (!mapping->snapshot) return C_ACC_SUCCESS;
  if (stream->recording) {
    mapping->is_in_graph = true;
    return C_ACC_SUCCESS;
  }
  if (!stream_is_idle(stream)) TRY(stream_synchronize(stream));
  memcpy(snapshot_of(mapping, host), host, bytes);
  return C_ACC_SUCCESS;
}
