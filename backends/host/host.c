/* The host backend. Work runs during the call that submits it, on the caller's thread, so there is
 * never anything to wait for, and a host function can tell whether its caller is parallel. */
#include "../box.h"
#include "../plugin.h"
#include "compiler.h"
#include "kernel.h"
#include "machine.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

struct stream {
  pthread_mutex_t running; /* keeps apart the work of threads that share the stream */
};

struct event {
  _Atomic int64_t nanoseconds;
};

const c_acc_services *core;
static c_acc_device_info machine;

static c_acc_status open_backend(const c_acc_services *services, int *device_count) {
  core = services;
  machine_describe(&machine);
  *device_count = 1;
  return host_compiler_open();
}

static void close_backend(void) {}

static c_acc_status device_query(int device, c_acc_device_info *info) {
  (void)device;
  machine_describe(info);
  host_compiler_describe(info);
  return C_ACC_SUCCESS;
}

static c_acc_status device_open(int device, void **native) {
  (void)device;
  *native = NULL;
  return C_ACC_SUCCESS;
}

static void device_close(int device) { (void)device; }

static c_acc_status device_memory(int device, uint64_t *available_bytes) {
  (void)device;
  *available_bytes = machine_available_bytes();
  return C_ACC_SUCCESS;
}

static c_acc_status already_done(void *stream_or_event) {
  (void)stream_or_event;
  return C_ACC_SUCCESS;
}

static c_acc_status stream_create(int device, int priority, void **result) {
  (void)device, (void)priority;
  struct stream *stream = malloc(sizeof *stream);
  if (!stream) return FAIL_NO_HOST_MEMORY();
  pthread_mutex_init(&stream->running, NULL);
  *result = stream;
  return C_ACC_SUCCESS;
}

static void stream_destroy(void *stream) {
  pthread_mutex_destroy(&((struct stream *)stream)->running);
  free(stream);
}

static c_acc_status stream_wait(void *stream, void *event) {
  (void)stream;
  return already_done(event);
}

static c_acc_status stream_call(void *opaque, c_acc_host_function function, void *data,
                                size_t bytes) {
  (void)bytes;
  struct stream *stream = opaque;
  pthread_mutex_lock(&stream->running);
  function(data);
  pthread_mutex_unlock(&stream->running);
  return C_ACC_SUCCESS;
}

static c_acc_status event_create(int device, unsigned flags, void **event) {
  (void)device, (void)flags;
  *event = calloc(1, sizeof(struct event));
  return *event ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

static c_acc_status event_record(void *event, void *stream) {
  (void)stream;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  ((struct event *)event)->nanoseconds = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
  return C_ACC_SUCCESS;
}

static c_acc_status event_query(void *event, int *is_complete) {
  *is_complete = 1;
  return already_done(event);
}

static c_acc_status event_elapsed(void *start, void *stop, double *seconds) {
  const struct event *first = start, *last = stop;
  *seconds = 1e-9 * (double)(last->nanoseconds - first->nanoseconds);
  return C_ACC_SUCCESS;
}

static c_acc_status memory_allocate(int device, c_acc_memory_kind kind, size_t bytes,
                                    void **pointer) {
  (void)device, (void)kind;
  /* A system that overcommits memory would grant such a request, and then kill the process when it
   * uses the memory. */
  if (bytes > machine.memory_bytes)
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "that is more than the host has");
  if (posix_memalign(pointer, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0)
    return FAIL_NO_HOST_MEMORY();
  /* Stacks jump between distant blocks, so without huge pages most blocks would miss in the TLB. */
  if (bytes >= HUGE_PAGE) madvise(*pointer, bytes, MADV_HUGEPAGE);
  return C_ACC_SUCCESS;
}

static void memory_free(int device, c_acc_memory_kind kind, void *pointer) {
  (void)device, (void)kind;
  free(pointer);
}

static c_acc_status memory_extent(int device, const void *pointer, size_t *bytes) {
  (void)device, (void)pointer;
  *bytes = SIZE_MAX;
  return C_ACC_SUCCESS;
}

static c_acc_status memory_pin(int device, void *host, size_t bytes) {
  (void)device, (void)host, (void)bytes;
  return C_ACC_SUCCESS;
}

static void memory_unpin(int device, void *host) { (void)device, (void)host; }

static c_acc_status copy(void *opaque, c_acc_direction direction, void *destination,
                         const void *source, size_t bytes) {
  (void)direction;
  struct stream *stream = opaque;
  pthread_mutex_lock(&stream->running);
  memcpy(destination, source, bytes);
  pthread_mutex_unlock(&stream->running);
  return C_ACC_SUCCESS;
}

static c_acc_status copy_box(void *opaque, c_acc_direction direction, void *destination,
                             const void *source, const c_acc_box *box) {
  (void)direction;
  struct stream *stream = opaque;
  pthread_mutex_lock(&stream->running);
  box_copy(destination, source, box);
  pthread_mutex_unlock(&stream->running);
  return C_ACC_SUCCESS;
}

static c_acc_status fill(void *opaque, void *destination, unsigned char value, size_t bytes) {
  struct stream *stream = opaque;
  pthread_mutex_lock(&stream->running);
  memset(destination, value, bytes);
  pthread_mutex_unlock(&stream->running);
  return C_ACC_SUCCESS;
}

static c_acc_status kernel_launch(void *kernel, const c_acc_grid *grid,
                                  const c_acc_argument *arguments, int count, void *opaque) {
  struct stream *stream = opaque;
  pthread_mutex_lock(&stream->running);
  const c_acc_status status = host_kernel_run(kernel, grid, arguments, count);
  pthread_mutex_unlock(&stream->running);
  return status;
}

const c_acc_backend *c_acc_backend_entry(void) {
  static const c_acc_backend table = {
      .size = sizeof table,
      .abi = C_ACC_BACKEND_ABI,
      .open = open_backend,
      .close = close_backend,
      .device_query = device_query,
      .device_open = device_open,
      .device_close = device_close,
      .device_memory = device_memory,
      .stream_create = stream_create,
      .stream_destroy = stream_destroy,
      .stream_synchronize = already_done,
      .stream_wait = stream_wait,
      .stream_call = stream_call,
      .event_create = event_create,
      .event_destroy = free,
      .event_record = event_record,
      .event_query = event_query,
      .event_synchronize = already_done,
      .event_elapsed = event_elapsed,
      .memory_allocate = memory_allocate,
      .memory_free = memory_free,
      .copy = copy,
      .fill = fill,
      .memory_extent = memory_extent,
      .copy_box = copy_box,
      .memory_pin = memory_pin,
      .memory_unpin = memory_unpin,
      .kernel_prelude = host_compiler_prelude,
      .kernel_compile = host_compiler_run,
      .kernel_load = host_kernel_load,
      .kernel_unload = host_kernel_unload,
      .kernel_launch = kernel_launch,
      .kernel_check = host_kernel_check,
  };
  return &table;
}
