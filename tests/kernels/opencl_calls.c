/* Host functions on an OpenCL stream that threads share. This program delays each barrier of the
 * plugin, so that other threads get between it and the marker before it. */
#include "../support.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 4, CALLS = 100 };

static atomic_int barriers, running, overlaps;

C_ACC_API int clEnqueueBarrierWithWaitList(void *queue, unsigned count, void *after, void *event);

int clEnqueueBarrierWithWaitList(void *queue, unsigned count, void *after, void *event) {
  int (*enqueue)(void *, unsigned, void *, void *) = NULL;
  *(void **)&enqueue = dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), __func__);
  ++barriers;
  usleep(100);
  return enqueue(queue, count, after, event);
}

static void linger(void *data) {
  (void)data;
  overlaps += running++ > 0;
  usleep(100);
  --running;
}

static c_acc_status call_often(int thread, void *stream) {
  (void)thread;
  for (int i = 0; i < CALLS; ++i) {
    TRY(c_acc_stream_call(stream, linger, NULL, 0));
    TRY(c_acc_stream_synchronize(stream));
  }
  return C_ACC_SUCCESS;
}

TEST(functions_on_one_stream_run_one_at_a_time) {
  in_threads(THREADS, call_often, new_stream());
  assert_true(barriers >= THREADS * CALLS);
  assert_int_equal(overlaps, 0);
}

static void expect_no_change(void *data) {
  const volatile int *value = *(int **)data;
  const int before = *value;
  usleep(300);
  overlaps += *value != before;
}

struct scene {
  c_acc_stream stream;
  int *on_device, *pinned;
};

/* The first thread watches what the second one overwrites. */
static c_acc_status watch_or_copy(int thread, void *context) {
  const struct scene *scene = context;
  for (int i = 0; i < CALLS; ++i) {
    if (thread == 0) {
      TRY(c_acc_stream_call(scene->stream, expect_no_change, &scene->pinned, sizeof(int *)));
    } else {
      TRY(c_acc_fill(scene->on_device, (unsigned char)i, sizeof(int), scene->stream));
      TRY(c_acc_copy_to_host(scene->pinned, scene->on_device, sizeof(int), scene->stream));
    }
    TRY(c_acc_stream_synchronize(scene->stream));
  }
  return C_ACC_SUCCESS;
}

TEST(a_function_overlaps_no_copy_of_another_thread) {
  struct scene scene = {new_stream(), new_memory(C_ACC_MEMORY_DEVICE, sizeof(int)),
                        new_memory(C_ACC_MEMORY_PINNED, sizeof(int))};
  *scene.pinned = 0;
  in_threads(2, watch_or_copy, &scene);
  OK(c_acc_memory_free(scene.on_device, NULL));
  OK(c_acc_memory_free(scene.pinned, NULL));
  assert_int_equal(overlaps, 0);
}

int main(void) {
  const int unusable = choose_backend("opencl");
  if (unusable) return unusable;
  const struct CMUnitTest tests[] = {INITIALISED(functions_on_one_stream_run_one_at_a_time),
                                     INITIALISED(a_function_overlaps_no_copy_of_another_thread)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
