/* Streams and events. */
#include "suite.h"

#include <limits.h>
#include <stdatomic.h>
#include <unistd.h>

struct note {
  atomic_int *log;
  int digit;
};

static void append_digit(void *data) {
  const struct note *note = data;
  *note->log = 10 * *note->log + note->digit;
}

static void log_digit(c_acc_stream stream, atomic_int *log, int digit) {
  struct note note = {log, digit};
  OK(c_acc_stream_call(stream, append_digit, &note, sizeof note));
  note.digit = 0; /* the call has a copy */
}

TEST(any_priority_is_taken) {
  int least = 0, greatest = 0;
  OK(c_acc_stream_priorities(C_ACC_SELECTED, &least, &greatest));
  assert_true(greatest <= least);
  const int priorities[] = {least, greatest, INT_MIN, INT_MAX};
  for (size_t i = 0; i < COUNT_OF(priorities); ++i) {
    c_acc_stream stream = NULL;
    OK(c_acc_stream_create(C_ACC_SELECTED, priorities[i], &stream));
    OK(c_acc_stream_synchronize(stream));
    OK(c_acc_stream_destroy(stream));
  }
}

TEST(work_runs_in_order_and_each_wait_covers_it) {
  atomic_int log = 0;
  c_acc_stream stream = new_stream();
  delay(stream);
  log_digit(stream, &log, 1);
  log_digit(stream, &log, 2);
  OK(c_acc_stream_synchronize(stream));
  assert_int_equal(log, 12);
  delay(stream);
  log_digit(stream, &log, 3);
  OK(c_acc_device_synchronize(C_ACC_SELECTED));
  assert_int_equal(log, 123);
  delay(stream);
  log_digit(stream, &log, 4);
  OK(c_acc_stream_destroy(stream));
  assert_int_equal(log, 1234);
}

TEST(polling_only_the_waiting_stream_finishes) {
  atomic_int log = 0;
  c_acc_stream producer = new_stream(), consumer = new_stream();
  c_acc_event produced = new_event(0), consumed = new_event(0);
  delay(producer);
  log_digit(producer, &log, 1);
  OK(c_acc_event_record(produced, producer));
  OK(c_acc_stream_wait(consumer, produced));
  OK(c_acc_event_destroy(produced));
  log_digit(consumer, &log, 2);
  OK(c_acc_event_record(consumed, consumer));
  for (int complete = 0; !complete;) OK(c_acc_event_query(consumed, &complete));
  assert_int_equal(log, 12);
}

enum { PASSING_BYTES = 4096 };

/* One stream runs a function that returns only when another stream has finished its work. */
struct overtaking {
  c_acc_stream held, passing;
  void *device_bytes, *host_bytes;
  atomic_bool is_holding, has_passed, was_overtaken;
};

/* The limit only turns a deadlock into a failure. */
static bool await_flag(const atomic_bool *flag) {
  for (int milliseconds = 0; !*flag && milliseconds < 20000; ++milliseconds) usleep(1000);
  return *flag;
}

static void hold_stream(void *data) {
  struct overtaking *scene = *(void **)data;
  scene->is_holding = true;
  scene->was_overtaken = await_flag(&scene->has_passed);
}

static c_acc_status fill_and_fetch(const struct overtaking *scene, unsigned char value) {
  TRY(c_acc_fill(scene->device_bytes, value, PASSING_BYTES, scene->passing));
  TRY(c_acc_copy_to_host(scene->host_bytes, scene->device_bytes, PASSING_BYTES, scene->passing));
  return c_acc_stream_synchronize(scene->passing);
}

/* Each stream has a thread, since the host backend works during the call that submits. */
static c_acc_status hold_or_pass(int thread, void *context) {
  struct overtaking *scene = context;
  if (thread == 0) {
    TRY(c_acc_stream_call(scene->held, hold_stream, &context, sizeof context));
    return c_acc_stream_synchronize(scene->held);
  }
  const c_acc_status status =
      await_flag(&scene->is_holding) ? fill_and_fetch(scene, 2) : C_ACC_SUCCESS;
  scene->has_passed = true;
  return status;
}

static void expect_overtaking(c_acc_stream held, c_acc_stream passing) {
  struct overtaking scene = {.held = held,
                             .passing = passing,
                             .device_bytes = new_memory(C_ACC_MEMORY_DEVICE, PASSING_BYTES),
                             .host_bytes = new_memory(C_ACC_MEMORY_PINNED, PASSING_BYTES)};
  /* A driver may wait for all streams while it loads the code for its first fill. */
  OK(fill_and_fetch(&scene, 1));
  in_threads(2, hold_or_pass, &scene);
  assert_true(scene.was_overtaken);
  assert_int_equal(((unsigned char *)scene.host_bytes)[PASSING_BYTES - 1], 2);
  OK(c_acc_memory_free(scene.device_bytes, NULL));
  OK(c_acc_memory_free(scene.host_bytes, NULL));
}

/* The passing stream has no host function, since CUDA may run those of all streams on one thread.
 */
TEST(work_on_two_streams_overlaps) {
  const c_acc_device_info device = selected_device();
  if (strcmp(device.backend, "test") == 0) SKIP("the test backend runs all work under one lock");
  if (device.language == C_ACC_LANGUAGE_OPENCL && device.compute_units < 2)
    SKIP("the function that holds a stream may take the device's only thread");
  expect_overtaking(new_stream(), new_stream());
  expect_overtaking(NULL, new_stream());
  expect_overtaking(new_stream(), NULL);
}

TEST(an_event_that_was_never_recorded_is_complete) {
  c_acc_event event = new_event(0);
  int complete = 0;
  OK(c_acc_event_query(event, &complete));
  assert_int_equal(complete, 1);
  OK(c_acc_event_synchronize(event));
  OK(c_acc_stream_wait(NULL, event));
  OK(c_acc_stream_synchronize(NULL));
}

TEST(a_record_is_work_that_the_device_is_waited_for) {
  c_acc_event event = new_event(0);
  int complete = 0;
  OK(c_acc_event_record(event, new_stream()));
  OK(c_acc_device_synchronize(C_ACC_SELECTED));
  OK(c_acc_event_query(event, &complete));
  assert_int_equal(complete, 1);
}

TEST(a_wait_takes_the_latest_record_before_it) {
  atomic_int log = 0;
  c_acc_stream idle = new_stream(), busy = new_stream(), waiting = new_stream();
  c_acc_event event = new_event(0);
  OK(c_acc_event_record(event, idle));
  delay(busy);
  log_digit(busy, &log, 1);
  OK(c_acc_event_record(event, busy));
  OK(c_acc_stream_wait(waiting, event));
  OK(c_acc_event_record(event, idle));
  log_digit(waiting, &log, 2);
  OK(c_acc_stream_synchronize(waiting));
  assert_int_equal(log, 12);
}

TEST(timed_events_enclose_the_work) {
  c_acc_event start = new_event(C_ACC_EVENT_TIMED), stop = new_event(C_ACC_EVENT_TIMED);
  double seconds = 0;
  OK(c_acc_event_record(start, NULL));
  REFUSED(c_acc_event_elapsed(start, stop, &seconds), C_ACC_ERROR_ARGUMENT,
          "stop was never recorded");
  REFUSED(c_acc_event_elapsed(new_event(0), stop, &seconds), C_ACC_ERROR_ARGUMENT,
          "C_ACC_EVENT_TIMED");
  OK(c_acc_event_synchronize(start));
  delay(NULL);
  OK(c_acc_event_record(stop, NULL));
  OK(c_acc_event_elapsed(start, stop, &seconds));
  assert_in_range((uint64_t)(1e3 * seconds), 25, 25000); /* a test of the unit, not of speed */
}

/* Repeated, because a time that is taken beside the stream is late only now and then. */
TEST(timed_records_keep_the_order_of_their_stream) {
  c_acc_stream stream = new_stream();
  c_acc_event start = new_event(C_ACC_EVENT_TIMED), stop = new_event(C_ACC_EVENT_TIMED);
  for (int round = 0; round < 500; ++round) {
    int complete = 0;
    double seconds = -1;
    OK(c_acc_event_record(start, stream));
    OK(c_acc_event_record(stop, stream));
    OK(c_acc_stream_synchronize(stream));
    OK(c_acc_event_query(stop, &complete));
    assert_int_equal(complete, 1);
    OK(c_acc_event_elapsed(start, stop, &seconds));
    assert_true(seconds >= 0);
  }
}

TEST(wrong_handles_are_named) {
  c_acc_stream stream = new_stream(), dead = new_stream();
  c_acc_event event = new_event(0);
  OK(c_acc_stream_destroy(dead));
  assert_ptr_not_equal(new_stream(), dead);
  REFUSED(c_acc_stream_synchronize(dead), C_ACC_ERROR_HANDLE, "not a live stream");
  REFUSED(c_acc_stream_destroy(dead), C_ACC_ERROR_HANDLE, "not a live stream");
  REFUSED(c_acc_stream_synchronize((c_acc_stream)event), C_ACC_ERROR_HANDLE,
          "of type event, not stream");
  REFUSED(c_acc_event_destroy((c_acc_event)stream), C_ACC_ERROR_HANDLE,
          "of type stream, not event");
  REFUSED(c_acc_stream_synchronize((c_acc_stream)&stream), C_ACC_ERROR_HANDLE, "never created");
  REFUSED(c_acc_event_record(NULL, stream), C_ACC_ERROR_HANDLE, "the event is NULL");
  OK(c_acc_stream_destroy(NULL));
  OK(c_acc_event_destroy(NULL));
  OK(c_acc_kernel_destroy(NULL));
}

TEST(bad_arguments_are_named) {
  char data[C_ACC_MAX_CALL_BYTES + 1] = {0};
  c_acc_event event = NULL;
  REFUSED(c_acc_stream_create(0, 0, NULL), C_ACC_ERROR_ARGUMENT, "stream is NULL");
  REFUSED(c_acc_event_create(0, 6, &event), C_ACC_ERROR_ARGUMENT, "flags is 0x6");
  REFUSED(c_acc_stream_call(NULL, NULL, NULL, 0), C_ACC_ERROR_ARGUMENT, "function is NULL");
  REFUSED(c_acc_stream_call(NULL, append_digit, NULL, 8), C_ACC_ERROR_ARGUMENT, "data is NULL");
  REFUSED(c_acc_stream_call(NULL, append_digit, data, sizeof data), C_ACC_ERROR_ARGUMENT,
          "the limit is");
}

int test_streams(void) {
  const struct CMUnitTest streams[] = {
      INITIALISED(any_priority_is_taken),
      INITIALISED(work_runs_in_order_and_each_wait_covers_it),
      INITIALISED(polling_only_the_waiting_stream_finishes),
      INITIALISED(work_on_two_streams_overlaps),
      INITIALISED(an_event_that_was_never_recorded_is_complete),
      INITIALISED(a_record_is_work_that_the_device_is_waited_for),
      INITIALISED(a_wait_takes_the_latest_record_before_it),
      INITIALISED(timed_events_enclose_the_work),
      INITIALISED(timed_records_keep_the_order_of_their_stream),
      INITIALISED(wrong_handles_are_named),
      INITIALISED(bad_arguments_are_named),
  };
  return cmocka_run_group_tests(streams, NULL, NULL);
}
