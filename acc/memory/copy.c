#include "copy.h"

#include "acc/runtime/lifecycle.h"
#include "boxes.h"
#include "pointer.h"

static c_acc_status check_side(const struct stream *stream, bool is_device, const char *name,
                               const struct section *section, bool *is_pinned) {
  if (!section->start) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
  if (is_device)
    return memory_check_device_side(stream->device, name, section->lowest, section->extent);
  return memory_check_host(name, section->lowest, section->extent, is_pinned);
}

static c_acc_status check_copy(c_acc_direction direction, const struct section *to,
                               const struct section *from, const struct stream *stream,
                               bool *is_pinned) {
  *is_pinned = true;
  TRY(check_side(stream, direction != C_ACC_TO_HOST, "destination", to, is_pinned));
  TRY(check_side(stream, direction != C_ACC_TO_DEVICE, "source", from, is_pinned));
  if (sections_overlap(to, from))
    return FAIL(C_ACC_ERROR_ARGUMENT, "the %zu bytes at destination (%p) and source (%p) overlap",
                to->bytes, (const void *)to->start, (const void *)from->start);
  if (*is_pinned || !stream->recording) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_RECORDING, "the host side of a recorded copy must be pinned memory");
}

c_acc_status copy_submit_sections(c_acc_direction direction, const struct section *destination,
                                  const struct section *source, struct stream *stream) {
  if (!destination->bytes && !source->bytes) return C_ACC_SUCCESS;
  struct pieces pieces;
  bool is_pinned = false;
  TRY(pieces_of(destination, source, &pieces));
  TRY(check_copy(direction, destination, source, stream, &is_pinned));
  const c_acc_status status = boxes_submit(direction, pieces, stream);
  if (is_pinned) return status;
  /* Vendors differ on when they are done with pageable memory. Waiting makes it one rule. Even a
   * copy that has failed may have enqueued some of its boxes. */
  TRY(stream_synchronize(stream));
  return status;
}

c_acc_status copy_submit(c_acc_direction direction, void *destination, const void *source,
                         size_t bytes, struct stream *stream) {
  if (!bytes) return C_ACC_SUCCESS;
  TRY(memory_check_size(bytes));
  const struct section to = section_without_gaps(destination, bytes);
  const struct section from = section_without_gaps(source, bytes);
  bool is_pinned = false;
  TRY(check_copy(direction, &to, &from, stream, &is_pinned));
  TRY(stream_submit(stream, &(struct command){COMMAND_COPY, .copy = {direction, destination, source,
                                                                     .bytes = bytes}}));
  return is_pinned ? C_ACC_SUCCESS : stream_synchronize(stream);
}

static c_acc_status copy(c_acc_direction direction, void *destination, const void *source,
                         size_t bytes, c_acc_stream handle) {
  struct stream *stream = NULL;
  TRY(stream_get(handle, &stream));
  return copy_submit(direction, destination, source, bytes, stream);
}

c_acc_status c_acc_copy_to_device(void *destination, const void *source, size_t bytes,
                                  c_acc_stream stream) {
  ENTER();
  return copy(C_ACC_TO_DEVICE, destination, source, bytes, stream);
}

c_acc_status c_acc_copy_to_host(void *destination, const void *source, size_t bytes,
                                c_acc_stream stream) {
  ENTER();
  return copy(C_ACC_TO_HOST, destination, source, bytes, stream);
}

c_acc_status c_acc_copy_on_device(void *destination, const void *source, size_t bytes,
                                  c_acc_stream stream) {
  ENTER();
  return copy(C_ACC_ON_DEVICE, destination, source, bytes, stream);
}

static c_acc_status copy_strided(c_acc_direction direction, void *destination,
                                 const c_acc_section *to, const void *source,
                                 const c_acc_section *from, c_acc_stream handle) {
  struct stream *stream = NULL;
  struct section sides[2] = {0};
  if (!to && !from) return FAIL(C_ACC_ERROR_ARGUMENT, "both sections are NULL");
  if (to) TRY(section_read("to", destination, to, &sides[TO]));
  if (from) TRY(section_read("from", source, from, &sides[FROM]));
  if (!to) sides[TO] = section_without_gaps(destination, sides[FROM].bytes);
  if (!from) sides[FROM] = section_without_gaps(source, sides[TO].bytes);
  TRY(stream_get(handle, &stream));
  return copy_submit_sections(direction, &sides[TO], &sides[FROM], stream);
}

c_acc_status c_acc_copy_to_device_strided(void *destination, const c_acc_section *to,
                                          const void *source, const c_acc_section *from,
                                          c_acc_stream stream) {
  ENTER();
  return copy_strided(C_ACC_TO_DEVICE, destination, to, source, from, stream);
}

c_acc_status c_acc_copy_to_host_strided(void *destination, const c_acc_section *to,
                                        const void *source, const c_acc_section *from,
                                        c_acc_stream stream) {
  ENTER();
  return copy_strided(C_ACC_TO_HOST, destination, to, source, from, stream);
}

c_acc_status c_acc_copy_on_device_strided(void *destination, const c_acc_section *to,
                                          const void *source, const c_acc_section *from,
                                          c_acc_stream stream) {
  ENTER();
  return copy_strided(C_ACC_ON_DEVICE, destination, to, source, from, stream);
}

c_acc_status c_acc_fill(void *destination, unsigned char value, size_t bytes, c_acc_stream stream) {
  ENTER();
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  if (!bytes) return C_ACC_SUCCESS;
  TRY(memory_check_device_side(found->device, "destination", destination, bytes));
  return stream_submit(found, &(struct command){COMMAND_FILL, .fill = {destination, value, bytes}});
}
