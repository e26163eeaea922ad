/* Pointers within mapped data, whose copies point to the copies of their targets. */
#include "acc/memory/block.h"
#include "acc/memory/copy.h"
#include "acc/runtime/lifecycle.h"
#include "acc/runtime/plugin.h"
#include "checks.h"

#include <stdlib.h>
#include <string.h>

/* *mapping is NULL if the member is not mapped. */
static c_acc_status hold_member(const void *member, size_t bytes, const struct stream *stream,
                                struct mapping **mapping) {
  const struct request request = {member, bytes, NULL};
  TRY(request_check(request));
  return table_hold(table_of(stream->device), request, HOLD_ALONE, mapping);
}

/* One that overlaps the member, which need not be aligned. */
static struct attachment *find_attachment(const struct mapping *mapping, const void *member,
                                          size_t bytes) {
  struct range *range = range_find(&mapping->attachments, range_of(member, bytes));
  return RANGE_ITEM(range, struct attachment, member);
}

static void *value_of(const void *member) {
  void *value = NULL;
  memcpy(&value, member, sizeof value);
  return value;
}

static size_t bytes_of(const struct attachment *attachment) {
  return attachment->member.end - attachment->member.start;
}

/* Copies the member to the device, with `value` as its pointer. That comes behind the mapping's
 * first copy, which would otherwise bring the host's value over it. */
static c_acc_status store(struct mapping *mapping, const void *member, size_t bytes, void *value,
                          struct stream *stream) {
  char copy[C_ACC_MAX_DESCRIPTOR_BYTES];
  memcpy(copy, member, bytes);
  memcpy(copy, &value, sizeof value);
  TRY(fence_await(&mapping->filled));
  TRY(copy_submit(C_ACC_TO_DEVICE, mapping_address(mapping, member), copy, bytes, stream));
  return checks_note_copy(mapping, member, bytes, stream);
}

static void note_target(struct attachment *attachment, void *target) {
  const struct span span = block_find(target);
  attachment->target = target;
  attachment->has_target = span.bytes && span.kind == C_ACC_MEMORY_DEVICE;
  attachment->target_epoch = span.epoch;
}

static c_acc_status add_attachment(struct mapping *mapping, const void *member, size_t bytes,
                                   void *target, struct stream *stream) {
  struct attachment *attachment = malloc(sizeof *attachment);
  if (!attachment) return FAIL_NO_HOST_MEMORY();
  *attachment = (struct attachment){range_of(member, bytes), .count = 1};
  note_target(attachment, target);
  c_acc_status status = range_insert(&mapping->attachments, &attachment->member);
  if (status != C_ACC_SUCCESS) {
    free(attachment);
    return status;
  }
  ++mapping->attached_pointers;
  status = store(mapping, member, bytes, target, stream);
  if (status != C_ACC_SUCCESS) mapping_remove_attachment(mapping, attachment);
  return status;
}

static c_acc_status attach(struct mapping *mapping, const void *member, size_t bytes, void *target,
                           struct stream *stream) {
  struct attachment *attachment = find_attachment(mapping, member, bytes);
  if (!attachment) return add_attachment(mapping, member, bytes, target, stream);
  if (attachment->member.start != (uintptr_t)member || bytes > bytes_of(attachment))
    return FAIL(C_ACC_ERROR_ARGUMENT, "member (%p) overlaps the attached pointer at %p", member,
                (void *)attachment->member.start);
  const bool is_descriptor = bytes > sizeof target; /* its bounds may have changed */
  if (attachment->target != target || is_descriptor)
    TRY(store(mapping, member, bytes, target, stream));
  if (attachment->target != target) attachment->count = 0;
  note_target(attachment, target);
  ++attachment->count;
  return C_ACC_SUCCESS;
}

static c_acc_status refuse_member(const void *member, const struct device *device) {
  return FAIL(C_ACC_ERROR_NOT_MAPPED, "member (%p) is not within data that is mapped on device %d",
              member, device->index);
}

/* Before the member is held: it may point into its own mapping, or into one that points back. */
static c_acc_status find_target(struct device *device, const void *member, unsigned flags,
                                void **target) {
  const struct request request = {member, sizeof(void *), NULL};
  TRY(request_check(request));
  if (!table_device_address(table_of(device), request)) return refuse_member(member, device);
  char *value = value_of(member);
  *target = flags & C_ACC_ATTACH_EMPTY
                ? value
                : table_device_address(table_of(device), (struct request){value, 1, NULL});
  if (*target || !value) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_NOT_MAPPED, "member (%p) points to %p, which is not mapped on device %d",
              member, (const void *)value, device->index);
}

static c_acc_status attach_member(const void *member, size_t bytes, unsigned flags,
                                  c_acc_stream stream) {
  REQUIRE_POINTER(member);
  struct stream *on = NULL;
  struct mapping *mapping = NULL;
  void *target = NULL;
  TRY(stream_get_running(stream, &on));
  if (!(on->device->info.features & C_ACC_FEATURE_POINTERS))
    return plugin_lacks("pointers in device memory; pass each array as a kernel argument");
  TRY(find_target(on->device, member, flags, &target));
  TRY(hold_member(member, bytes, on, &mapping));
  if (!mapping) return refuse_member(member, on->device);
  const c_acc_status status = attach(mapping, member, bytes, target, on);
  table_let_go(table_of(on->device), mapping);
  return status;
}

c_acc_status c_acc_attach(const void *member, c_acc_stream stream) {
  ENTER();
  return attach_member(member, sizeof(void *), 0, stream);
}

c_acc_status c_acc_attach_descriptor(const void *member, size_t bytes, unsigned flags,
                                     c_acc_stream stream) {
  ENTER();
  REQUIRE_FLAGS(flags, C_ACC_ATTACH_EMPTY);
  if (bytes < sizeof(void *) || bytes > C_ACC_MAX_DESCRIPTOR_BYTES)
    return FAIL(C_ACC_ERROR_ARGUMENT, "bytes is %zu; use %zu to %d", bytes, sizeof(void *),
                C_ACC_MAX_DESCRIPTOR_BYTES);
  return attach_member(member, bytes, flags, stream);
}

static c_acc_status detach(struct mapping *mapping, const void *member, unsigned flags,
                           struct stream *stream) {
  struct attachment *attachment = find_attachment(mapping, member, sizeof(void *));
  if (!attachment || attachment->member.start != (uintptr_t)member) return C_ACC_SUCCESS;
  if (attachment->count > 1 && !(flags & C_ACC_MAP_FINALIZE)) {
    --attachment->count;
    return C_ACC_SUCCESS;
  }
  TRY(store(mapping, member, bytes_of(attachment), value_of(member), stream));
  mapping_remove_attachment(mapping, attachment);
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_detach(const void *member, unsigned flags, c_acc_stream stream) {
  ENTER();
  REQUIRE_POINTER(member);
  REQUIRE_FLAGS(flags, C_ACC_MAP_FINALIZE);
  struct stream *on = NULL;
  struct mapping *mapping = NULL;
  TRY(stream_get_running(stream, &on));
  TRY(hold_member(member, sizeof(void *), on, &mapping));
  if (!mapping) return C_ACC_SUCCESS;
  const c_acc_status status = detach(mapping, member, flags, on);
  table_let_go(table_of(on->device), mapping);
  return status;
}
