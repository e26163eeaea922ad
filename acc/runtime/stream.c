#include "stream.h"

#include "acc/base/handle.h"
#include "lifecycle.h"
#include "plugin.h"

#include <stdlib.h>

static pthread_mutex_t all_lock = PTHREAD_MUTEX_INITIALIZER;
static struct link all = {&all, &all};

static pthread_mutex_t defaults_lock = PTHREAD_MUTEX_INITIALIZER; /* held to create one */
static struct stream *_Atomic *defaults; /* by device; NULL until first used */

/* Takes over `object`, also when it fails. */
static c_acc_status wrap(struct device *device, void *object, struct stream **result) {
  struct stream *stream = calloc(1, sizeof *stream);
  if (!stream) {
    backend.stream_destroy(object);
    return FAIL_NO_HOST_MEMORY();
  }
  stream->device = device;
  stream->object = object;
  stream->references = 1;
  static _Atomic uint64_t streams_made; /* 2^40 positions apart: weeks of launches */
  stream->first_position = ++streams_made << 40;
  pthread_mutex_init(&stream->lock, NULL);
  pthread_mutex_init(&stream->recording_lock, NULL);
  pthread_mutex_lock(&all_lock);
  list_append(&all, &stream->in_all);
  pthread_mutex_unlock(&all_lock);
  *result = stream;
  return C_ACC_SUCCESS;
}

static c_acc_status publish(struct stream *stream, c_acc_stream *result) {
  void *handle = NULL;
  const c_acc_status status = handle_create(HANDLE_STREAM, stream, &handle);
  if (status == C_ACC_SUCCESS)
    *result = handle;
  else
    stream_delete(stream);
  return status;
}

static c_acc_status stream_new(struct device *device, int priority, struct stream **stream) {
  if (priority > device->least_priority) priority = device->least_priority;
  if (priority < device->greatest_priority) priority = device->greatest_priority;
  void *object = NULL;
  TRY(device_result(device, backend.stream_create(device->index, priority, &object)));
  return wrap(device, object, stream);
}

void stream_delete(void *opaque) {
  struct stream *stream = opaque;
  if (stream->recording) stream->recording->destroy(stream->recording);
  pthread_mutex_lock(&all_lock);
  list_remove(&stream->in_all);
  pthread_mutex_unlock(&all_lock);

  pthread_mutex_lock(&stream->lock);
  progress_end(&stream->progress); /* so that no fence looks at the object again */
  if (stream->probe) backend.event_destroy(stream->probe);
  backend.stream_destroy(stream->object);
  pthread_mutex_unlock(&stream->lock);
  stream_unreference(stream);
}

void stream_unreference(struct stream *stream) {
  if (--stream->references > 0) return;
  pthread_mutex_destroy(&stream->lock);
  pthread_mutex_destroy(&stream->recording_lock);
  free(stream);
}

c_acc_status default_streams_create(void) {
  defaults = calloc((size_t)devices_count(), sizeof *defaults);
  return defaults ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

void default_streams_destroy(void) {
  for (int i = 0; defaults && i < devices_count(); ++i)
    if (defaults[i]) stream_delete(defaults[i]);
  free(defaults);
  defaults = NULL;
}

/* Needs the lock. */
static c_acc_status create_default(struct device *device) {
  if (defaults[device->index]) return C_ACC_SUCCESS;
  struct stream *stream = NULL;
  TRY(stream_new(device, 0, &stream));
  stream->is_default = true;
  defaults[device->index] = stream;
  return C_ACC_SUCCESS;
}

c_acc_status stream_get_default(struct device *device, struct stream **stream) {
  if (!defaults[device->index]) {
    pthread_mutex_lock(&defaults_lock);
    const c_acc_status status = create_default(device);
    pthread_mutex_unlock(&defaults_lock);
    TRY(status);
  }
  *stream = defaults[device->index];
  return C_ACC_SUCCESS;
}

c_acc_status stream_get(c_acc_stream handle, struct stream **stream) {
  if (!handle) {
    struct device *device = NULL;
    TRY(device_get(C_ACC_SELECTED, &device));
    return stream_get_default(device, stream);
  }
  void *object = NULL;
  TRY(handle_find(HANDLE_STREAM, handle, &object));
  *stream = object;
  return device_check_alive((*stream)->device);
}

c_acc_status stream_get_running(c_acc_stream handle, struct stream **stream) {
  TRY(stream_get(handle, stream));
  if (!(*stream)->recording) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_RECORDING, "the stream records a graph, which cannot hold this call");
}

c_acc_status stream_check_device(const struct stream *stream, const char *thing,
                                 const struct device *device) {
  if (device == stream->device) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "the %s is of device %d, the stream of device %d", thing,
              device->index, stream->device->index);
}

struct recorder *stream_lock_recording(struct stream *stream) {
  if (!stream->recording) return NULL;
  pthread_mutex_lock(&stream->recording_lock);
  struct recorder *recording = stream->recording;
  if (!recording) stream_unlock_recording(stream);
  return recording;
}

void stream_unlock_recording(struct stream *stream) {
  pthread_mutex_unlock(&stream->recording_lock);
}

static c_acc_status run(struct stream *stream, const struct command *command) {
  const c_acc_status status = command_run(command, stream->object);
  /* A box may be copied row by row, so even one that fails may have left work on the stream. */
  if (status != C_ACC_SUCCESS && command->kind == COMMAND_COPY_BOX) stream_count_work(stream);
  return stream_enqueued(stream, status);
}

c_acc_status stream_submit(struct stream *stream, const struct command *command) {
  struct recorder *recording = stream_lock_recording(stream);
  if (!recording) return run(stream, command);
  const c_acc_status status = recording->add(recording, command);
  stream_unlock_recording(stream);
  return status;
}

c_acc_status stream_synchronize(struct stream *stream) {
  const struct progress_mark mark = progress_mark(&stream->progress);
  TRY(device_result(stream->device, backend.stream_synchronize(stream->object)));
  progress_reach(&stream->progress, mark);
  return C_ACC_SUCCESS;
}

c_acc_status streams_visit(c_acc_status (*visit)(struct stream *, void *context), void *context) {
  c_acc_status status = C_ACC_SUCCESS;
  pthread_mutex_lock(&all_lock);
  for (struct link *at = all.next; at != &all && status == C_ACC_SUCCESS; at = at->next)
    status = visit(LIST_ITEM(at, struct stream, in_all), context);
  pthread_mutex_unlock(&all_lock);
  return status;
}

c_acc_status c_acc_stream_priorities(int device, int *least, int *greatest) {
  ENTER();
  REQUIRE_POINTER(least);
  REQUIRE_POINTER(greatest);
  struct device *found = NULL;
  TRY(device_get(device, &found));
  *least = found->least_priority;
  *greatest = found->greatest_priority;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_stream_create(int device, int priority, c_acc_stream *stream) {
  ENTER();
  REQUIRE_POINTER(stream);
  struct device *found = NULL;
  struct stream *created = NULL;
  TRY(device_get(device, &found));
  TRY(stream_new(found, priority, &created));
  return publish(created, stream);
}

c_acc_status c_acc_stream_adopt(int device, void *native, c_acc_stream *stream) {
  ENTER();
  REQUIRE_POINTER(stream);
  if (!backend.stream_adopt) return plugin_lacks("native streams");
  struct device *found = NULL;
  struct stream *adopted = NULL;
  void *object = NULL;
  TRY(device_get(device, &found));
  TRY(device_result(found, backend.stream_adopt(found->index, native, &object)));
  TRY(wrap(found, object, &adopted));
  progress_share(&adopted->progress);
  return publish(adopted, stream);
}

c_acc_status c_acc_stream_destroy(c_acc_stream stream) {
  ENTER();
  if (!stream) return C_ACC_SUCCESS;
  void *object = NULL;
  TRY(handle_take(HANDLE_STREAM, stream, &object));
  const c_acc_status status = stream_synchronize(object);
  stream_delete(object);
  return status;
}

c_acc_status c_acc_stream_synchronize(c_acc_stream stream) {
  ENTER();
  struct stream *found = NULL;
  TRY(stream_get_running(stream, &found));
  return stream_synchronize(found);
}

c_acc_status c_acc_stream_call(c_acc_stream stream, c_acc_host_function function, const void *data,
                               size_t bytes) {
  ENTER();
  REQUIRE_POINTER(function);
  if (bytes > C_ACC_MAX_CALL_BYTES)
    return FAIL(C_ACC_ERROR_ARGUMENT, "bytes is %zu; the limit is %d, so pass a pointer to more",
                bytes, C_ACC_MAX_CALL_BYTES);
  if (bytes) REQUIRE_POINTER(data);
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  return stream_submit(found, &(struct command){COMMAND_CALL, .call = {function, data, bytes}});
}

c_acc_status c_acc_stream_device(c_acc_stream stream, int *device) {
  ENTER();
  REQUIRE_POINTER(device);
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  *device = found->device->index;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_stream_position(c_acc_stream stream, uint64_t *position) {
  ENTER();
  REQUIRE_POINTER(position);
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  const bool is_known = !found->progress.is_shared && !found->recording;
  *position = is_known ? found->first_position + found->progress.submitted : 0;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_stream_native(c_acc_stream stream, void **native) {
  ENTER();
  REQUIRE_POINTER(native);
  struct stream *found = NULL;
  TRY(stream_get(stream, &found));
  *native = backend.stream_native ? backend.stream_native(found->object) : NULL;
  if (*native) progress_share(&found->progress);
  return C_ACC_SUCCESS;
}
