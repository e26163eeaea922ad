#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_THREADS = 16 };

void expect_status(c_acc_status found, c_acc_status wanted, const char *cause, const char *file,
                   int line) {
  if (found == wanted && strstr(c_acc_error_message(), cause)) return;
  print_error("wanted status %d and \"%s\", but got %d and \"%s\"\n", wanted, cause, found,
              c_acc_error_message());
  _fail(file, line);
}

/* The core gives one status to a backend without a device and to a broken plugin, so the message
 * must tell them apart. A reason that is not listed here counts as broken. */
static bool means_absent(const char *name, const char *message) {
  static const char *const reasons[] = {
      " has no device",
      " sees no device",
      " finds no device",
      "libcuda.so.1: cannot open shared object file", /* it comes with the driver */
      "CUDA_ERROR_NO_DEVICE",
      "CUDA_ERROR_STUB_LIBRARY",
      "hipErrorNoDevice",
      "hipErrorInvalidDevice",
      "the OpenCL loader finds no platform",
      "no OpenCL platform has a device"};
  for (size_t i = 0; i < COUNT_OF(reasons); ++i)
    if (strstr(message, reasons[i])) return true;
  return strstr(message, "there is no libc_acc_backend_") && !strstr(BUILT_BACKENDS, name);
}

int choose_backend(const char *name) {
  setenv("C_ACC_BACKEND", name, 1);
  const c_acc_status status = c_acc_init();
  if (status == C_ACC_SUCCESS) return c_acc_finalize() == C_ACC_SUCCESS ? 0 : EXIT_FAILURE;
  const bool is_absent =
      status == C_ACC_ERROR_UNAVAILABLE && means_absent(name, c_acc_error_message());
  fprintf(stderr, "%s: %s\n", is_absent ? "skipped for want of a device" : "failed",
          c_acc_error_message());
  return is_absent ? EXIT_SKIPPED : EXIT_FAILURE;
}

const char *chosen_backend(void) {
  const char *name = getenv("C_ACC_BACKEND");
  return name ? name : "auto";
}

int start_libraries(void **state) {
  (void)state;
  OK(c_smm_init());
  return 0;
}

int stop_libraries(void **state) {
  (void)state;
  OK(c_acc_init());
  OK(c_smm_finalize());
  const uint64_t leaked =
      pool_of(C_ACC_MEMORY_DEVICE).live_count + pool_of(C_ACC_MEMORY_PINNED).live_count;
  OK(c_acc_finalize());
  assert_int_equal(leaked, 0);
  return 0;
}

c_acc_device_info selected_device(void) {
  c_acc_device_info info = {.size = sizeof info};
  OK(c_acc_device_query(C_ACC_SELECTED, &info));
  return info;
}

int device_count(void) {
  int count = 0;
  OK(c_acc_device_count(&count));
  return count;
}

c_acc_pool_info pool_of(c_acc_memory_kind kind) {
  c_acc_pool_info info = {.size = sizeof info};
  OK(c_acc_pool_query(C_ACC_SELECTED, kind, &info));
  return info;
}

c_acc_stream new_stream(void) {
  c_acc_stream stream = NULL;
  OK(c_acc_stream_create(C_ACC_SELECTED, 0, &stream));
  return stream;
}

c_acc_event new_event(unsigned flags) {
  c_acc_event event = NULL;
  OK(c_acc_event_create(C_ACC_SELECTED, flags, &event));
  return event;
}

void *new_memory_on(c_acc_stream stream, c_acc_memory_kind kind, size_t bytes) {
  void *memory = NULL;
  OK(c_acc_memory_allocate(kind, bytes, stream, &memory));
  return memory;
}

void *new_memory(c_acc_memory_kind kind, size_t bytes) { return new_memory_on(NULL, kind, bytes); }

void *upload(const void *data, size_t bytes) {
  void *copy = new_memory(C_ACC_MEMORY_DEVICE, bytes);
  OK(c_acc_copy_to_device(copy, data, bytes, NULL));
  return copy;
}

void expect_bytes(const void *device, size_t bytes, unsigned char value, c_acc_stream stream) {
  unsigned char *copy = malloc(bytes);
  OK(c_acc_copy_to_host(copy, device, bytes, stream));
  size_t equal = 0;
  while (equal < bytes && copy[equal] == value) ++equal;
  free(copy);
  assert_int_equal(equal, bytes);
}

static void nap(void *data) {
  (void)data;
  usleep(30 * 1000);
}

void delay(c_acc_stream stream) { OK(c_acc_stream_call(stream, nap, NULL, 0)); }

struct worker {
  pthread_t thread;
  c_acc_status (*work)(int index, void *context);
  void *context;
  int index;
  c_acc_status status;
  char message[512];
};

static void *run_worker(void *opaque) {
  struct worker *worker = opaque;
  worker->status = worker->work(worker->index, worker->context);
  snprintf(worker->message, sizeof worker->message, "%s", c_acc_error_message());
  return NULL;
}

void in_threads(int count, c_acc_status (*work)(int index, void *context), void *context) {
  struct worker workers[MAX_THREADS];
  for (int i = 0; i < count; ++i) {
    workers[i] = (struct worker){.work = work, .context = context, .index = i};
    assert_int_equal(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]), 0);
  }
  for (int i = 0; i < count; ++i) pthread_join(workers[i].thread, NULL);
  for (int i = 0; i < count; ++i)
    if (workers[i].status != C_ACC_SUCCESS) fail_msg("thread %d: %s", i, workers[i].message);
}

int random_below(uint64_t *state, int bound) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (int)((*state >> 33) % (uint64_t)bound);
}
