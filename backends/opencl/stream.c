/* A stream is an in-order queue. Every call flushes the queue, because otherwise its work need not
 * start, and another queue that waits for it could hang. */
#include "opencl.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Takes over a reference to the queue, also when it fails. */
static c_acc_status wrap(cl_command_queue queue, int device, void **result) {
  struct stream *stream = malloc(sizeof *stream);
  if (!stream) {
    clReleaseCommandQueue(queue);
    return FAIL_NO_HOST_MEMORY();
  }
  *stream = (struct stream){queue, &devices[device], PTHREAD_MUTEX_INITIALIZER, NULL, NULL};
  *result = stream;
  return C_ACC_SUCCESS;
}

static c_acc_status stream_create(int device, int priority, void **stream) {
  (void)priority;
  cl_int result = CL_SUCCESS;
  cl_command_queue queue =
      clCreateCommandQueue(devices[device].context, devices[device].id, 0, &result);
  TRY(opencl_status(result, "clCreateCommandQueue"));
  return wrap(queue, device, stream);
}

static c_acc_status stream_adopt(int device, void *queue, void **stream) {
  cl_context context = NULL;
  cl_command_queue_properties properties = 0;
  if (!queue) return FAIL(C_ACC_ERROR_ARGUMENT, "native is NULL, and OpenCL has no default queue");
  TRY(CL_CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL)));
  TRY(CL_CHECK(
      clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL)));
  if (context != devices[device].context || properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the queue must be in order, and of the context that "
                                      "c_acc_device_native gives");
  TRY(CL_CHECK(clRetainCommandQueue(queue)));
  return wrap(queue, device, stream);
}

static void stream_destroy(void *opaque) {
  struct stream *stream = opaque;
  clReleaseCommandQueue(stream->queue);
  if (stream->clock) clReleaseCommandQueue(stream->clock);
  if (stream->tick) clReleaseMemObject(stream->tick);
  free(stream);
}

static void *stream_native(void *stream) { return ((struct stream *)stream)->queue; }

static c_acc_status stream_synchronize(void *stream) {
  const cl_int result = clFinish(((struct stream *)stream)->queue);
  const c_acc_status status = opencl_status(result, "clFinish");
  /* The queue is known to be valid, so these two results mean that a kernel has faulted. */
  const bool is_fault = result == CL_INVALID_COMMAND_QUEUE || result == CL_OUT_OF_RESOURCES;
  return is_fault ? C_ACC_ERROR_DEVICE_LOST : status;
}

cl_command_queue stream_lock(struct stream *stream) {
  pthread_mutex_lock(&stream->lock);
  return stream->queue;
}

c_acc_status stream_unlock(struct stream *stream, c_acc_status status) {
  pthread_mutex_unlock(&stream->lock);
  return status == C_ACC_SUCCESS ? CL_CHECK(clFlush(stream->queue)) : status;
}

struct gate {
  cl_event opened;
  c_acc_host_function function;
  alignas(max_align_t) char data[];
};

static void CL_CALLBACK open_gate(cl_event after, cl_int state, void *opaque) {
  (void)after;
  struct gate *gate = opaque;
  if (state == CL_COMPLETE && gate->function) gate->function(gate->data);
  cl_event opened = gate->opened;
  free(gate);
  clSetUserEventStatus(opened, state);
  clReleaseEvent(opened);
}

c_acc_status stream_gate(struct stream *stream, cl_event after, c_acc_host_function function,
                         const void *data, size_t bytes) {
  struct gate *gate = malloc(sizeof *gate + bytes);
  if (!gate) return FAIL_NO_HOST_MEMORY();
  cl_int result = CL_SUCCESS;
  gate->function = function;
  if (bytes) memcpy(gate->data, data, bytes);
  gate->opened = clCreateUserEvent(stream->device->context, &result);
  if (result != CL_SUCCESS) {
    free(gate);
    return opencl_status(result, "clCreateUserEvent");
  }
  cl_event marker = NULL;
  cl_command_queue queue = stream_lock(stream);
  c_acc_status status =
      after ? C_ACC_SUCCESS : CL_CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
  if (status == C_ACC_SUCCESS)
    status = CL_CHECK(clEnqueueBarrierWithWaitList(queue, 1, &gate->opened, NULL));
  status = stream_unlock(stream, status);
  if (status == C_ACC_SUCCESS)
    status = CL_CHECK(clSetEventCallback(after ? after : marker, CL_COMPLETE, open_gate, gate));
  if (status != C_ACC_SUCCESS) {
    gate->function = NULL;
    open_gate(after, CL_COMPLETE, gate);
  }
  if (marker) clReleaseEvent(marker);
  return status;
}

static c_acc_status stream_call(void *stream, c_acc_host_function function, void *data,
                                size_t bytes) {
  return stream_gate(stream, NULL, function, data, bytes);
}

void opencl_add_streams(c_acc_backend *table) {
  table->stream_create = stream_create;
  table->stream_adopt = stream_adopt;
  table->stream_destroy = stream_destroy;
  table->stream_native = stream_native;
  table->stream_synchronize = stream_synchronize;
  table->stream_call = stream_call;
}
