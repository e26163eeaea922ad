/* The least that a plugin must do: one device, whose memory is the host's and whose work is done
 * during the call. docs/plugins.md explains it. Build it with
 *
 *     cc -shared -fPIC -fvisibility=hidden -I PREFIX/include tiny.c -o libc_acc_backend_tiny.so */
#include "c_acc_backend.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <time.h>

enum { MEMORY_BYTES = 256 << 20, ALIGNMENT = 64 };

static const c_acc_services *core;
static atomic_size_t used_bytes[2]; /* by kind */

static c_acc_status created(void *object, void **result) {
  *result = object;
  return object ? C_ACC_SUCCESS : core->fail(C_ACC_ERROR_OUT_OF_MEMORY, "out of host memory");
}

static c_acc_status open_backend(const c_acc_services *services, int *device_count) {
  core = services;
  *device_count = 1;
  return C_ACC_SUCCESS;
}

static void close_backend(void) {}

static c_acc_status device_query(int device, c_acc_device_info *info) {
  (void)device;
  info->name = "a tiny device";
  info->architecture = "tiny";
  info->compiler = "";
  info->kind = C_ACC_DEVICE_OTHER;
  info->language = C_ACC_LANGUAGE_HOST;
  info->features = C_ACC_FEATURE_DOUBLE | C_ACC_FEATURE_ATOMIC_DOUBLE | C_ACC_FEATURE_POINTERS;
  info->memory_bytes = MEMORY_BYTES;
  info->compute_units = info->warp_threads = info->group_threads = 1;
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
  *available_bytes = MEMORY_BYTES - used_bytes[C_ACC_MEMORY_DEVICE];
  return C_ACC_SUCCESS;
}

/* A stream is a lock, which keeps apart the work of threads that share it. */
static c_acc_status stream_create(int device, int priority, void **stream) {
  (void)device, (void)priority;
  mtx_t *lock = malloc(sizeof *lock);
  if (lock) mtx_init(lock, mtx_plain);
  return created(lock, stream);
}

static void stream_destroy(void *stream) {
  mtx_destroy(stream);
  free(stream);
}

static c_acc_status already_done(void *stream_or_event) {
  (void)stream_or_event;
  return C_ACC_SUCCESS;
}

static c_acc_status stream_wait(void *stream, void *event) {
  (void)stream;
  return already_done(event);
}

static c_acc_status stream_call(void *stream, c_acc_host_function function, void *data,
                                size_t bytes) {
  (void)bytes;
  mtx_lock(stream);
  function(data);
  mtx_unlock(stream);
  return C_ACC_SUCCESS;
}

/* An event is the time of its latest record, in nanoseconds. */
static c_acc_status event_create(int device, unsigned flags, void **event) {
  (void)device, (void)flags;
  return created(calloc(1, sizeof(atomic_llong)), event);
}

static c_acc_status event_record(void *event, void *stream) {
  (void)stream;
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  *(atomic_llong *)event = now.tv_sec * 1000000000LL + now.tv_nsec;
  return C_ACC_SUCCESS;
}

static c_acc_status event_query(void *event, int *complete) {
  *complete = 1;
  return already_done(event);
}

static c_acc_status event_elapsed(void *start, void *stop, double *seconds) {
  *seconds = 1e-9 * (double)(*(atomic_llong *)stop - *(atomic_llong *)start);
  return C_ACC_SUCCESS;
}

/* Each allocation's size is stored just before its first byte. */
static c_acc_status memory_allocate(int device, c_acc_memory_kind kind, size_t bytes,
                                    void **pointer) {
  (void)device;
  size_t *header = NULL;
  if (atomic_fetch_add(&used_bytes[kind], bytes) + bytes <= MEMORY_BYTES)
    header = aligned_alloc(ALIGNMENT, (bytes / ALIGNMENT + 2) * ALIGNMENT);
  if (!header) {
    used_bytes[kind] -= bytes;
    return core->fail(C_ACC_ERROR_OUT_OF_MEMORY, "the tiny device is full");
  }
  *header = bytes;
  *pointer = (char *)header + ALIGNMENT;
  return C_ACC_SUCCESS;
}

static void memory_free(int device, c_acc_memory_kind kind, void *pointer) {
  (void)device;
  size_t *header = (size_t *)((char *)pointer - ALIGNMENT);
  used_bytes[kind] -= *header;
  free(header);
}

static c_acc_status copy(void *stream, c_acc_direction direction, void *destination,
                         const void *source, size_t bytes) {
  (void)direction;
  mtx_lock(stream);
  memcpy(destination, source, bytes);
  mtx_unlock(stream);
  return C_ACC_SUCCESS;
}

static c_acc_status fill(void *stream, void *destination, unsigned char value, size_t bytes) {
  mtx_lock(stream);
  memset(destination, value, bytes);
  mtx_unlock(stream);
  return C_ACC_SUCCESS;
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
  };
  return &table;
}
