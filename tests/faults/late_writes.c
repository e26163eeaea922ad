/* Preloaded before an OpenCL library, this uses a freedom of the standard, as Intel's runtime does:
 * a blocking write returns once its source may be reused, and need not have reached the buffer.
 * Here it gets there only when its queue is finished or written to again, or else just before a
 * read. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

/* The plugin has loaded the library privately, so RTLD_NEXT would not find it. */
#define REAL(name)                                                                                 \
  ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD), #name))

/* The tests that use this have one thread. */
static struct {
  cl_command_queue queue; /* NULL if no write is pending */
  cl_mem buffer;
  size_t offset, bytes;
  char data[256];
} pending;

static void land(void) {
  if (!pending.queue) return;
  REAL(clEnqueueWriteBuffer)
  (pending.queue, pending.buffer, CL_TRUE, pending.offset, pending.bytes, pending.data, 0, NULL,
   NULL);
  REAL(clFinish)(pending.queue);
  REAL(clReleaseMemObject)(pending.buffer);
  pending.queue = NULL;
}

EXPORTED cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                                     size_t offset, size_t bytes, const void *data, cl_uint count,
                                     const cl_event *after, cl_event *event) {
  if (queue == pending.queue) land();
  if (!is_blocking || count || event || pending.queue || bytes > sizeof pending.data)
    return REAL(clEnqueueWriteBuffer)(queue, buffer, is_blocking, offset, bytes, data, count, after,
                                      event);
  pending.queue = queue, pending.buffer = buffer, pending.offset = offset, pending.bytes = bytes;
  memcpy(pending.data, data, bytes);
  return REAL(clRetainMemObject)(buffer);
}

EXPORTED cl_int clFinish(cl_command_queue queue) {
  if (queue == pending.queue) land();
  return REAL(clFinish)(queue);
}

EXPORTED cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                                    size_t offset, size_t bytes, void *data, cl_uint count,
                                    const cl_event *after, cl_event *event) {
  land();
  return REAL(clEnqueueReadBuffer)(queue, buffer, is_blocking, offset, bytes, data, count, after,
                                   event);
}
