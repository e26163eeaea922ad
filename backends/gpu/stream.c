#include "gpu.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

static c_acc_status wrap(struct stream value, void **result) {
  struct stream *stream = malloc(sizeof *stream);
  if (!stream) return FAIL_NO_HOST_MEMORY();
  *stream = value;
  *result = stream;
  return C_ACC_SUCCESS;
}

static c_acc_status stream_priorities(int device, int *least, int *greatest) {
  return GPU_ON(device, gpu_stream_priorities(least, greatest));
}

c_acc_status gpu_stream_new(int device, int priority, void **result) {
  gpu_stream native = NULL;
  TRY(GPU_ON(device, gpu_stream_create(&native, GPU_STREAM_NON_BLOCKING, priority)));
  const c_acc_status status = wrap((struct stream){native, device, false}, result);
  if (status != C_ACC_SUCCESS) GPU_QUIETLY_ON(device, gpu_stream_destroy(native));
  return status;
}

static c_acc_status stream_adopt(int device, void *native, void **result) {
  TRY(gpu_stream_check_device(native, device));
  return wrap((struct stream){native, device, true}, result);
}

void gpu_stream_delete(void *opaque) {
  struct stream *stream = opaque;
  if (!stream->is_adopted) GPU_QUIETLY_ON(stream->device, gpu_stream_destroy(stream->native));
  free(stream);
}

static void *stream_native(void *stream) { return ((struct stream *)stream)->native; }

static c_acc_status stream_synchronize(void *opaque) {
  const struct stream *stream = opaque;
  return GPU_ON(stream->device, gpu_stream_synchronize(stream->native));
}

static c_acc_status stream_wait(void *opaque, void *event) {
  const struct stream *stream = opaque;
  return GPU_ON(stream->device, gpu_stream_wait(stream->native, gpu_event_latest(event), 0));
}

struct call {
  c_acc_host_function function;
  alignas(max_align_t) char data[];
};

/* This is a stream callback and not a launched host function, because a callback also runs after a
 * fault on the device. So `call` is always freed. */
static void run_call(gpu_stream stream, gpu_result result, void *opaque) {
  (void)stream;
  struct call *call = opaque;
  if (result == GPU_SUCCESS) call->function(call->data);
  free(call);
}

static c_acc_status stream_call(void *opaque, c_acc_host_function function, void *data,
                                size_t bytes) {
  const struct stream *stream = opaque;
  struct call *call = malloc(sizeof *call + bytes);
  if (!call) return FAIL_NO_HOST_MEMORY();
  call->function = function;
  memcpy(call->data, data, bytes);
  const c_acc_status status =
      GPU_ON(stream->device, gpu_stream_add_callback(stream->native, run_call, call, 0));
  if (status != C_ACC_SUCCESS) free(call);
  return status; /* NOLINT(clang-analyzer-unix.Malloc): run_call frees it */
}

void gpu_add_streams(c_acc_backend *table) {
  table->stream_priorities = stream_priorities;
  table->stream_create = gpu_stream_new;
  table->stream_adopt = stream_adopt;
  table->stream_destroy = gpu_stream_delete;
  table->stream_native = stream_native;
  table->stream_synchronize = stream_synchronize;
  table->stream_wait = stream_wait;
  table->stream_call = stream_call;
}
