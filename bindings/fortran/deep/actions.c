/* What a deep call does to the parts of its object. */
#include "common/status.h"
#include "parts.h"

enum action { MAP, UNMAP, UPDATE_DEVICE, UPDATE_HOST }; /* as in walk.f90 */

/* Drops the first `links` attachments and the first `ranges` references. It goes on after a
 * failure, so that no part stays behind the others. */
static c_acc_status release(const struct parts *parts, size_t links, size_t ranges, unsigned flags,
                            c_acc_stream stream) {
  c_acc_status result = C_ACC_SUCCESS;
  for (size_t i = 0; i < links + ranges; ++i) {
    const struct part part = i < links ? parts->links[i] : parts->ranges[i - links];
    const c_acc_status status = i < links
                                    ? c_acc_detach(part.start, flags & C_ACC_MAP_FINALIZE, stream)
                                    : c_acc_unmap(part.start, part.bytes, flags, stream, NULL);
    if (status != C_ACC_SUCCESS) result = status;
  }
  return result;
}

/* It always copies in: without its descriptors, the copy could not safely be copied back. */
static c_acc_status map(const struct parts *parts, const char *label, c_acc_stream stream) {
  size_t ranges = 0, links = 0;
  c_acc_status status = C_ACC_SUCCESS;
  while (status == C_ACC_SUCCESS && ranges < parts->range_count) {
    const struct part range = parts->ranges[ranges];
    status = c_acc_map(range.start, range.bytes, C_ACC_MAP_IN, label, stream, NULL);
    ranges += status == C_ACC_SUCCESS;
  }
  while (status == C_ACC_SUCCESS && links < parts->link_count) {
    status = c_acc_attach(parts->links[links].start, stream);
    links += status == C_ACC_SUCCESS;
  }
  if (status != C_ACC_SUCCESS) release(parts, links, ranges, 0, stream);
  return status;
}

/* Else a copy to the host would give a member the bounds that it had when it was mapped. */
static c_acc_status check_present(const struct parts *parts, int device) {
  size_t present = 0;
  for (size_t i = 0; i < parts->range_count; ++i) {
    int is_mapped = 0;
    TRY(c_acc_mapped(device, parts->ranges[i].start, parts->ranges[i].bytes, &is_mapped));
    present += (size_t)is_mapped;
  }
  if (present == parts->range_count) return C_ACC_SUCCESS;
  if (!present) return FAIL(C_ACC_ERROR_NOT_MAPPED, "the object is not mapped");
  return FAIL(C_ACC_ERROR_STALE, "the mapping is stale: a member was allocated or pointed "
                                 "elsewhere since c_acc_deep_map; unmap before you do that");
}

static c_acc_status update(const struct parts *parts, enum action action, c_acc_stream stream) {
  for (const struct part *at = parts->ranges; at < parts->ranges + parts->range_count; ++at)
    TRY(action == UPDATE_HOST ? c_acc_update_host((void *)at->start, at->bytes, stream)
                              : c_acc_update_device(at->start, at->bytes, stream));
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_fortran_act(struct parts *parts, enum action action, unsigned flags,
                               const char *label, c_acc_stream stream) {
  int device = 0;
  c_acc_device_info info = {.size = sizeof info};
  TRY(c_acc_stream_device(stream, &device));
  TRY(c_acc_device_query(device, &info));
  /* Such a device's kernels get each member as an argument of its own. */
  if (!(info.features & C_ACC_FEATURE_POINTERS)) parts->link_count = 0;
  parts_settle(parts);
  if (action == MAP) return map(parts, label, stream);
  TRY(check_present(parts, device));
  if (action != UNMAP) return update(parts, action, stream);
  if (flags & ~(unsigned)(C_ACC_MAP_OUT | C_ACC_MAP_FINALIZE))
    return FAIL(C_ACC_ERROR_ARGUMENT, "flags is %u; use C_ACC_MAP_OUT or C_ACC_MAP_FINALIZE",
                flags);
  return release(parts, parts->link_count, parts->range_count, flags, stream);
}
