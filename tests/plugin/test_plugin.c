#include "test_plugin.h"

#include "../../backends/box.h"
#include "../../common/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 64 /* before an allocation, for its size */ };

const c_acc_services *core;
struct controls controls;
static atomic_size_t used_bytes[TEST_DEVICES][2];
static pthread_mutex_t events_lock = PTHREAD_MUTEX_INITIALIZER;

c_acc_status count_call(const char *name) {
  if (++controls.calls != controls.fail_at) return C_ACC_SUCCESS;
  return FAIL(controls.failure, "injected failure in %s", name);
}

static long number_from(const char *variable, long otherwise) {
  const char *text = getenv(variable);
  return text ? strtol(text, NULL, 10) : otherwise;
}

static uint64_t device_bytes(void) {
  return (uint64_t)number_from("C_ACC_TEST_DEVICE_MIB", TEST_DEVICE_BYTES >> 20) << 20;
}

static c_acc_status created(void *object, void **result) {
  if (!object) return FAIL_NO_HOST_MEMORY();
  ++controls.live_objects;
  *result = object;
  return C_ACC_SUCCESS;
}

static c_acc_status open_backend(const c_acc_services *services, int *device_count) {
  core = services;
  controls.calls = controls.allocations = controls.compilations = 0;
  controls.fail_at = number_from("C_ACC_TEST_FAIL_AT", 0);
  controls.failure = C_ACC_ERROR_BACKEND;
  MAY_FAIL();
  *device_count = (int)number_from("C_ACC_TEST_DEVICES", TEST_DEVICES);
  return C_ACC_SUCCESS;
}

int posed_capability(void) {
  const char *architecture = getenv("C_ACC_TEST_ARCHITECTURE");
  const bool is_nvidia = architecture && strncmp(architecture, "sm_", 3) == 0;
  return is_nvidia ? (int)strtol(architecture + 3, NULL, 10) : 0;
}

int posed_warp_threads(void) {
  return posed_capability() ? 32 : getenv("C_ACC_TEST_ARCHITECTURE") ? 64 : 1;
}

uint64_t posed_features(void) {
  enum { ALL = C_ACC_FEATURE_DOUBLE | C_ACC_FEATURE_ATOMIC_DOUBLE | C_ACC_FEATURE_POINTERS };
  return (uint64_t)number_from("C_ACC_TEST_FEATURES", ALL);
}

static c_acc_status device_query(int device, c_acc_device_info *info) {
  (void)device;
  MAY_FAIL();
  const char *architecture = getenv("C_ACC_TEST_ARCHITECTURE");
  info->name = "test device";
  info->architecture = architecture ? architecture : "test";
  info->compiler = "the host's C++ compiler";
  info->kind = C_ACC_DEVICE_OTHER;
  info->language = architecture ? C_ACC_LANGUAGE_HIP : C_ACC_LANGUAGE_HOST;
  info->features = posed_features();
  info->memory_bytes = device_bytes();
  info->shared_bytes = strcmp(info->architecture, "sm_90") == 0 ? 227 << 10 : 64 << 10;
  info->compute_units = (int)number_from("C_ACC_TEST_COMPUTE_UNITS", 1);
  info->warp_threads = posed_warp_threads();
  info->group_threads = 1024;
  return C_ACC_SUCCESS;
}

static c_acc_status device_open(int device, void **native) {
  (void)device;
  MAY_FAIL();
  return created(&controls, native);
}

static void device_close(int device) {
  (void)device;
  --controls.live_objects;
}

static c_acc_status device_memory(int device, uint64_t *available_bytes) {
  MAY_FAIL();
  *available_bytes = device_bytes() - used_bytes[device][C_ACC_MEMORY_DEVICE];
  return C_ACC_SUCCESS;
}

static c_acc_status stream_create(int device, int priority, void **stream) {
  (void)device, (void)priority;
  MAY_FAIL();
  return created(queue_create(), stream);
}

static void stream_destroy(void *stream) {
  (void)stream;
  --controls.live_objects;
}

/* As with a real driver, a wait that fails has still seen the end of the work. */
static c_acc_status stream_synchronize(void *stream) {
  mark_reach(queue_end(stream));
  MAY_FAIL();
  return C_ACC_SUCCESS;
}

static c_acc_status stream_call(void *stream, c_acc_host_function function, void *data,
                                size_t bytes) {
  MAY_FAIL();
  return queue_push(stream, (struct mark){0}, function, data, bytes) ? C_ACC_SUCCESS
                                                                     : FAIL_NO_HOST_MEMORY();
}

struct event {
  struct mark latest;
  atomic_int references; /* its own, and one for each record that has not run */
  _Atomic double seconds;
};

static c_acc_status event_create(int device, unsigned flags, void **result) {
  (void)device, (void)flags;
  MAY_FAIL();
  struct event *event = calloc(1, sizeof *event);
  if (event) event->references = 1;
  return created(event, result);
}

static void unreference(struct event *event) {
  if (--event->references == 0) free(event);
}

static void event_destroy(void *event) {
  unreference(event);
  --controls.live_objects;
}

static void stamp(void *data) {
  struct event *event = *(struct event **)data;
  event->seconds = seconds_now();
  unreference(event);
}

static c_acc_status event_record(void *opaque, void *stream) {
  struct event *event = opaque;
  MAY_FAIL();
  ++event->references;
  if (!queue_push(stream, (struct mark){0}, stamp, &opaque, sizeof opaque)) {
    --event->references;
    return FAIL_NO_HOST_MEMORY();
  }
  const struct mark end = queue_end(stream);
  pthread_mutex_lock(&events_lock);
  event->latest = end;
  pthread_mutex_unlock(&events_lock);
  return C_ACC_SUCCESS;
}

static struct mark latest_record(const struct event *event) {
  pthread_mutex_lock(&events_lock);
  const struct mark latest = event->latest;
  pthread_mutex_unlock(&events_lock);
  return latest;
}

static c_acc_status stream_wait(void *stream, void *event) {
  MAY_FAIL();
  return queue_push(stream, latest_record(event), NULL, NULL, 0) ? C_ACC_SUCCESS
                                                                 : FAIL_NO_HOST_MEMORY();
}

static c_acc_status event_query(void *event, int *is_complete) {
  MAY_FAIL();
  *is_complete = mark_poll(latest_record(event));
  return C_ACC_SUCCESS;
}

static c_acc_status event_synchronize(void *event) {
  MAY_FAIL();
  mark_reach(latest_record(event));
  return C_ACC_SUCCESS;
}

static c_acc_status event_elapsed(void *start, void *stop, double *seconds) {
  MAY_FAIL();
  *seconds = ((struct event *)stop)->seconds - ((struct event *)start)->seconds;
  return C_ACC_SUCCESS;
}

static c_acc_status memory_allocate(int device, c_acc_memory_kind kind, size_t bytes,
                                    void **pointer) {
  MAY_FAIL();
  if (bytes + used_bytes[device][kind] > device_bytes())
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "the test device is full");
  void *memory = NULL;
  if (posix_memalign(&memory, HEADER_BYTES, HEADER_BYTES + bytes) != 0)
    return FAIL_NO_HOST_MEMORY();
  *(size_t *)memory = bytes;
  used_bytes[device][kind] += bytes;
  ++controls.allocations;
  /* A huge allocation stays untouched, so that the system need not provide it. */
  const size_t poisoned = bytes <= TEST_DEVICE_BYTES ? bytes : 0;
  return created(memset((char *)memory + HEADER_BYTES, TEST_POISON, poisoned), pointer);
}

static void memory_free(int device, c_acc_memory_kind kind, void *pointer) {
  size_t *header = (size_t *)((char *)pointer - HEADER_BYTES);
  used_bytes[device][kind] -= *header;
  --controls.live_objects;
  free(header);
}

static c_acc_status memory_pin(int device, void *host, size_t bytes) {
  (void)device, (void)bytes;
  MAY_FAIL();
  return created(host, &host);
}

static void memory_unpin(int device, void *host) {
  (void)device, (void)host;
  --controls.live_objects;
}

struct transfer {
  void *destination;
  const void *source; /* NULL for a fill */
  size_t bytes;
  unsigned char value;
};

static void run_transfer(void *data) {
  const struct transfer *transfer = data;
  if (transfer->source)
    memcpy(transfer->destination, transfer->source, transfer->bytes);
  else
    memset(transfer->destination, transfer->value, transfer->bytes);
}

static c_acc_status copy(void *stream, c_acc_direction direction, void *destination,
                         const void *source, size_t bytes) {
  (void)direction;
  struct transfer transfer = {destination, source, bytes, 0};
  return stream_call(stream, run_transfer, &transfer, sizeof transfer);
}

struct box_transfer {
  void *destination;
  const void *source;
  c_acc_box box;
};

static void run_box_transfer(void *data) {
  const struct box_transfer *transfer = data;
  box_copy(transfer->destination, transfer->source, &transfer->box);
}

static bool keeps_contract(const c_acc_box *box, c_acc_pitches pitches) {
  return pitches.row >= box->bytes && pitches.row <= INT32_MAX &&
         pitches.plane % pitches.row == 0 && pitches.plane / pitches.row >= box->rows;
}

static c_acc_status copy_box(void *stream, c_acc_direction direction, void *destination,
                             const void *source, const c_acc_box *box) {
  (void)direction;
  if (!keeps_contract(box, box->destination) || !keeps_contract(box, box->source))
    return FAIL(C_ACC_ERROR_BACKEND, "a vendor would refuse the pitches of this box");
  struct box_transfer transfer = {destination, source, *box};
  return stream_call(stream, run_box_transfer, &transfer, sizeof transfer);
}

static c_acc_status fill(void *stream, void *destination, unsigned char value, size_t bytes) {
  struct transfer transfer = {destination, NULL, bytes, value};
  return stream_call(stream, run_transfer, &transfer, sizeof transfer);
}

/* A graph is the recorder's queue, which never runs. */
static c_acc_status graph_begin(int device, void **recorder) {
  return stream_create(device, 0, recorder);
}

static c_acc_status graph_end(void *recorder, void **graph) {
  stream_destroy(recorder);
  MAY_FAIL();
  return created(recorder, graph);
}

static c_acc_status graph_launch(void *graph, void *stream) {
  MAY_FAIL();
  return queue_push_all(stream, graph) ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

const c_acc_backend *c_acc_backend_entry(void) {
  static c_acc_backend table = {
      .size = sizeof table,
      .abi = C_ACC_BACKEND_ABI,
      .open = open_backend,
      .close = queues_free,
      .device_query = device_query,
      .device_open = device_open,
      .device_close = device_close,
      .device_memory = device_memory,
      .stream_create = stream_create,
      .stream_destroy = stream_destroy,
      .stream_synchronize = stream_synchronize,
      .stream_wait = stream_wait,
      .stream_call = stream_call,
      .event_create = event_create,
      .event_destroy = event_destroy,
      .event_record = event_record,
      .event_query = event_query,
      .event_synchronize = event_synchronize,
      .event_elapsed = event_elapsed,
      .memory_allocate = memory_allocate,
      .memory_free = memory_free,
      .copy = copy,
      .fill = fill,
      .graph_end = graph_end,
      .graph_destroy = stream_destroy,
      .graph_launch = graph_launch,
      .copy_box = copy_box,
      .memory_pin = memory_pin,
      .memory_unpin = memory_unpin,
  };
  table.size = getenv("C_ACC_TEST_FIRST_TABLE") ? offsetof(c_acc_backend, copy_box) : sizeof table;
  table.graph_begin = getenv("C_ACC_TEST_GRAPHS") ? graph_begin : NULL;
  add_kernels(&table);
  return &table;
}
