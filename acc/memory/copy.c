#include "copy.h"

#include "acc/runtime/lifecycle.h"
#include "memory.h"

static c_acc_status check_side(const struct stream *stream, bool is_device, const char *name,
                               const void *pointer, size_t bytes, bool *is_pinned) {
  return is_device ? memory_check_device(stream->device, name, pointer, bytes)
                   : memory_check_host(name, pointer, bytes, is_pinned);
}

c_acc_status copy_submit(c_acc_direction direction, void *destination, const void *source,
                         size_t bytes, struct stream *stream) {
  if (!bytes) return C_ACC_SUCCESS;

  bool is_pinned = true;
  TRY(check_side(stream, direction != C_ACC_TO_HOST, "destination", destination, bytes,
                 &is_pinned));
  TRY(check_side(stream, direction != C_ACC_TO_DEVICE, "source", source, bytes, &is_pinned));
  const uintptr_t to = (uintptr_t)destination, from = (uintptr_t)source;
  if ((to > from ? to - from : from - to) < bytes)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the %zu bytes at destination (%p) and source (%p) overlap",
                bytes, destination, source);
  if (!is_pinned && stream->recording)
    return FAIL(C_ACC_ERROR_RECORDING, "the host side of a recorded copy must be pinned memory");

  TRY(stream_submit(
      stream, &(struct command){COMMAND_COPY, .copy = {direction, destination, source, bytes}}));
  /* Vendors differ on when they are done with pageable memory. Waiting makes it one rule. */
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

c_acc_status c_acc_fill(void *destination, unsigned char value, size_t bytes, c_acc_stream stream) {
  ENTER();
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  if (!bytes) return C_ACC_SUCCESS;
  TRY(memory_check_device(found->device, "destination", destination, bytes));
  return stream_submit(found, &(struct command){COMMAND_FILL, .fill = {destination, value, bytes}});
}
