/* A cl_event belongs to one command and cannot be recorded again. So each of our events holds the
 * cl_event of its latest record. */
#include "opencl.h"

#include <stdlib.h>

struct event {
  pthread_mutex_t lock;
  cl_event latest; /* NULL until the first record */
  struct device *device;
  bool is_timed;
};

static void event_destroy(void *opaque) {
  struct event *event = opaque;
  if (event->latest) clReleaseEvent(event->latest);
  free(event);
}

static c_acc_status event_create(int device, unsigned flags, void **result) {
  struct event *event = malloc(sizeof *event);
  if (!event) return FAIL_NO_HOST_MEMORY();
  *event =
      (struct event){PTHREAD_MUTEX_INITIALIZER, NULL, &devices[device], flags & C_ACC_EVENT_TIMED};
  *result = event;
  return C_ACC_SUCCESS;
}

static c_acc_status event_adopt(int device, void *native, void **result) {
  cl_context context = NULL;
  TRY(CL_CHECK(clGetEventInfo(native, CL_EVENT_CONTEXT, sizeof(cl_context), &context, NULL)));
  if (context != devices[device].context)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "the event is not of the context that c_acc_device_native gives");
  TRY(event_create(device, 0, result));
  clRetainEvent(native);
  ((struct event *)*result)->latest = native;
  return C_ACC_SUCCESS;
}

/* Returns a reference to the latest record, which the caller releases, or NULL if there is none. */
static cl_event retain_latest(struct event *event) {
  pthread_mutex_lock(&event->lock);
  cl_event latest = event->latest;
  if (latest) clRetainEvent(latest);
  pthread_mutex_unlock(&event->lock);
  return latest;
}

static void *event_native(void *event) { return ((struct event *)event)->latest; }

/* Flushes the queue, and releases the command's event if that fails. */
static c_acc_status flush(cl_command_queue queue, cl_event command) {
  const c_acc_status status = CL_CHECK(clFlush(queue));
  if (status != C_ACC_SUCCESS) clReleaseEvent(command);
  return status;
}

static c_acc_status prepare_clock(struct stream *stream) {
  const struct device *device = stream->device;
  cl_int created = CL_SUCCESS;
  pthread_mutex_lock(&stream->lock);
  if (!stream->clock)
    stream->clock =
        clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &created);
  if (stream->clock && !stream->tick)
    stream->tick =
        clCreateBuffer(device->context, CL_MEM_WRITE_ONLY, sizeof(cl_int), NULL, &created);
  pthread_mutex_unlock(&stream->lock);
  return opencl_status(created, "making the stream's clock");
}

/* Replaces the marker by a tiny fill on the profiling queue, which follows the marker and has a
 * time stamp. The stream waits for that fill, so that its later work and any synchronization come
 * after the record. */
static c_acc_status add_time(const struct stream *stream, cl_event *record) {
  cl_event marker = *record;
  const cl_int zero = 0;
  c_acc_status status = CL_CHECK(clEnqueueFillBuffer(
      stream->clock, stream->tick, &zero, sizeof zero, 0, sizeof zero, 1, &marker, record));
  clReleaseEvent(marker);
  TRY(status);
  TRY(flush(stream->clock, *record));
  status = CL_CHECK(clEnqueueBarrierWithWaitList(stream->queue, 1, record, NULL));
  if (status == C_ACC_SUCCESS) return flush(stream->queue, *record);
  clReleaseEvent(*record);
  return status;
}

static c_acc_status event_record(void *opaque, void *on) {
  struct event *event = opaque;
  struct stream *stream = on;
  cl_event record = NULL;
  if (event->is_timed) TRY(prepare_clock(stream));
  TRY(CL_CHECK(clEnqueueMarkerWithWaitList(stream->queue, 0, NULL, &record)));
  TRY(flush(stream->queue, record));
  if (event->is_timed) TRY(add_time(stream, &record));
  pthread_mutex_lock(&event->lock);
  cl_event replaced = event->latest;
  event->latest = record;
  pthread_mutex_unlock(&event->lock);
  if (replaced) clReleaseEvent(replaced);
  return C_ACC_SUCCESS;
}

static c_acc_status event_query(void *event, int *is_complete) {
  cl_event latest = retain_latest(event);
  cl_int state = CL_COMPLETE;
  if (latest) {
    const cl_int result =
        clGetEventInfo(latest, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    clReleaseEvent(latest);
    TRY(opencl_status(result, "clGetEventInfo"));
  }
  if (state < 0) return FAIL(C_ACC_ERROR_DEVICE_LOST, "work ended with OpenCL error %d", state);
  *is_complete = state == CL_COMPLETE;
  return C_ACC_SUCCESS;
}

static c_acc_status event_synchronize(void *event) {
  cl_event latest = retain_latest(event);
  if (!latest) return C_ACC_SUCCESS;
  const c_acc_status status = CL_CHECK(clWaitForEvents(1, &latest));
  clReleaseEvent(latest);
  return status;
}

static c_acc_status read_time(void *event, cl_ulong *nanoseconds) {
  cl_event latest = retain_latest(event);
  const c_acc_status status = CL_CHECK(clGetEventProfilingInfo(
      latest, CL_PROFILING_COMMAND_END, sizeof *nanoseconds, nanoseconds, NULL));
  clReleaseEvent(latest);
  return status;
}

static c_acc_status event_elapsed(void *start, void *stop, double *seconds) {
  cl_ulong first = 0, last = 0;
  TRY(read_time(start, &first));
  TRY(read_time(stop, &last));
  *seconds = 1e-9 * (double)(cl_long)(last - first);
  return C_ACC_SUCCESS;
}

static c_acc_status stream_wait(void *opaque, void *event) {
  struct stream *stream = opaque;
  cl_event latest = retain_latest(event);
  if (!latest) return C_ACC_SUCCESS;
  /* A queue cannot wait for an event of another context. */
  const c_acc_status status =
      ((struct event *)event)->device == stream->device
          ? CL_CHECK(clEnqueueBarrierWithWaitList(stream->queue, 1, &latest, NULL))
          : stream_gate(stream, latest, NULL, NULL, 0);
  clReleaseEvent(latest);
  return status;
}

void opencl_add_events(c_acc_backend *table) {
  table->event_create = event_create;
  table->event_adopt = event_adopt;
  table->event_destroy = event_destroy;
  table->event_native = event_native;
  table->event_record = event_record;
  table->event_query = event_query;
  table->event_synchronize = event_synchronize;
  table->event_elapsed = event_elapsed;
  table->stream_wait = stream_wait;
}
