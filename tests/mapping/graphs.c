/* Recording and replay of the core's own commands. */
#include "../plugin/controls.h"
#include "suite.h"

enum { BYTES = 4096 };

static bool is_test_backend(void) { return strcmp(selected_device().backend, "test") == 0; }

/* On AMD's platform it depends on the release. */
static bool must_be_native(void) {
  const char *backend = selected_device().backend;
  return strcmp(backend, "cuda") == 0 || strcmp(backend, "hip_on_nvidia") == 0 ||
         (is_test_backend() && getenv("C_ACC_TEST_GRAPHS"));
}

struct digit {
  int *number, value;
};

static void append_on_host(void *data) {
  struct digit *digit = data;
  *digit->number = 10 * *digit->number + digit->value;
  digit->value = 0; /* which the next launch must not see */
}

static void append(c_acc_kernel kernel, struct digit digit, c_acc_stream stream) {
  const c_acc_argument arguments[] = {{digit.number, 0}, {&digit.value, sizeof digit.value}};
  OK(kernel ? c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {1}}, arguments, 2, stream)
            : c_acc_stream_call(stream, append_on_host, &digit, sizeof digit));
}

TEST(commands_run_in_order_at_each_launch_and_not_before) {
  c_acc_stream stream = new_stream();
  c_acc_kernel kernel = new_kernel("append_digit");
  int *pinned = new_memory(C_ACC_MEMORY_PINNED, sizeof(int));
  int *numbers = upload((int[]){-1, -1}, sizeof(int[2]));
  *pinned = 0;
  OK(c_acc_graph_begin(stream));
  OK(c_acc_copy_to_device(&numbers[0], pinned, sizeof(int), stream));
  append(kernel, (struct digit){&numbers[0], 1}, stream);
  OK(c_acc_copy_on_device(&numbers[1], &numbers[0], sizeof(int), stream));
  append(kernel, (struct digit){&numbers[1], 2}, stream);
  OK(c_acc_copy_to_host(pinned, &numbers[1], sizeof(int), stream));
  append(NULL, (struct digit){pinned, 3}, stream);
  OK(c_acc_fill(numbers, 7, sizeof(int[2]), stream));
  c_acc_graph graph = end_graph(stream);
  OK(c_acc_kernel_destroy(kernel));
  expect_bytes(numbers, sizeof(int[2]), 0xff, stream);
  assert_int_equal(graph_info(graph).commands, 7);
  if (must_be_native()) assert_int_equal(graph_info(graph).native_commands, 6);

  *pinned = 9;
  OK(c_acc_graph_launch(graph, stream));
  OK(c_acc_graph_launch(graph, stream));
  expect_bytes(numbers, sizeof(int[2]), 7, stream);
  assert_int_equal(*pinned, 9123123);
  OK(c_acc_graph_destroy(graph));
  OK(c_acc_memory_free(pinned, NULL));
  OK(c_acc_memory_free(numbers, NULL));
  OK(c_acc_stream_destroy(stream));
}

TEST(launches_on_several_streams_keep_their_order) {
  c_acc_stream first = new_stream(), second = new_stream();
  int *number = new_memory(C_ACC_MEMORY_PINNED, sizeof(int));
  *number = 0;
  OK(c_acc_graph_begin(first));
  append(NULL, (struct digit){number, 2}, first);
  c_acc_graph graph = end_graph(first);
  delay(first);
  append(NULL, (struct digit){number, 1}, first);
  OK(c_acc_graph_launch(graph, first));
  OK(c_acc_graph_launch(graph, second));
  OK(c_acc_graph_destroy(graph));
  assert_int_equal(*number, 122);
  OK(c_acc_memory_free(number, NULL));
  OK(c_acc_stream_destroy(first));
  OK(c_acc_stream_destroy(second));
}

TEST(memory_that_was_freed_in_the_recording_stays_with_the_graph) {
  c_acc_stream stream = new_stream();
  void *result = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  OK(c_acc_graph_begin(stream));
  void *scratch = new_memory_on(stream, C_ACC_MEMORY_DEVICE, BYTES);
  OK(c_acc_fill(scratch, 1, BYTES, stream));
  OK(c_acc_copy_on_device(result, scratch, BYTES, stream));
  OK(c_acc_memory_free(scratch, stream));
  REFUSED(c_acc_fill(scratch, 1, BYTES, stream), C_ACC_ERROR_ARGUMENT, "already freed");
  c_acc_graph graph = end_graph(stream);
  assert_int_equal(graph_info(graph).kept_bytes, BYTES);

  void *other = new_memory_on(stream, C_ACC_MEMORY_DEVICE, BYTES);
  OK(c_acc_fill(other, 2, BYTES, stream));
  OK(c_acc_graph_launch(graph, stream));
  expect_bytes(result, BYTES, 1, stream);
  expect_bytes(other, BYTES, 2, stream);
  OK(c_acc_graph_destroy(graph));
  OK(c_acc_memory_free(other, NULL));
  OK(c_acc_memory_free(result, NULL));
  OK(c_acc_stream_destroy(stream));
}

TEST(a_graph_is_refused_once_its_memory_has_ended) {
  c_acc_stream stream = new_stream();
  char data[BYTES] = {0};
  void *address = map_new(data, BYTES, 0, NULL);
  OK(c_acc_graph_begin(stream));
  OK(c_acc_fill((char *)address + 8, 1, 8, stream));
  c_acc_graph graph = end_graph(stream);
  unmap(data, BYTES, 0);
  assert_ptr_equal(map_new(data, BYTES, 0, NULL), address); /* the same place, but other data */
  REFUSED(c_acc_graph_launch(graph, stream), C_ACC_ERROR_ARGUMENT, "freed or unmapped");
  OK(c_acc_graph_destroy(graph));
  unmap(data, BYTES, 0);
  OK(c_acc_stream_destroy(stream));
}

TEST(a_refused_free_does_not_tie_the_graph_to_that_memory) {
  c_acc_stream stream = new_stream();
  char data[BYTES] = {0};
  void *address = map_new(data, BYTES, 0, NULL);
  OK(c_acc_graph_begin(stream));
  REFUSED(c_acc_memory_free(address, stream), C_ACC_ERROR_ARGUMENT, "unmap that instead");
  c_acc_graph graph = end_graph(stream);
  unmap(data, BYTES, 0);
  OK(c_acc_graph_launch(graph, stream));
  OK(c_acc_graph_destroy(graph));
  OK(c_acc_stream_destroy(stream));
}

static bool is_recording(c_acc_stream stream) {
  int answer = -1;
  OK(c_acc_stream_is_recording(stream, &answer));
  return answer;
}

TEST(what_cannot_be_recorded_is_refused_and_the_recording_goes_on) {
  const c_acc_status refused = C_ACC_ERROR_RECORDING;
  c_acc_stream stream = new_stream();
  c_acc_event event = new_event(0);
  c_acc_kernel kernel = new_kernel("append_digit");
  char data[BYTES] = {0};
  void *address = map_new(data, BYTES, 0, NULL);
  REFUSED(c_acc_graph_begin(NULL), C_ACC_ERROR_ARGUMENT, "default stream");
  REFUSED(c_acc_graph_end(stream, NULL), refused, "does not record");
  OK(c_acc_graph_begin(stream));
  c_acc_graph empty = end_graph(stream);

  OK(c_acc_graph_begin(stream));
  REFUSED(c_acc_graph_begin(stream), refused, "records already");
  REFUSED(c_acc_stream_synchronize(stream), refused, "records a graph");
  REFUSED(c_acc_event_record(event, stream), refused, "records a graph");
  REFUSED(c_acc_stream_wait(stream, event), refused, "records a graph");
  REFUSED(c_acc_graph_launch(empty, stream), refused, "records a graph");
  REFUSED(c_acc_map(data, 8, 0, NULL, stream, NULL), refused, "records a graph");
  REFUSED(c_acc_unmap(data, 8, 0, stream, NULL), refused, "records a graph");
  REFUSED(c_acc_update_host(data, 8, stream), refused, "must be pinned");
  if (kernel && selected_device().language != C_ACC_LANGUAGE_HIP)
    REFUSED(c_acc_kernel_launch(kernel, &(c_acc_grid){{1}, {1}}, NULL, 0, stream),
            C_ACC_ERROR_ARGUMENT, "the kernel takes");
  OK(c_acc_device_synchronize(C_ACC_SELECTED));
  assert_true(is_recording(stream) && !is_recording(NULL));
  OK(c_acc_fill(address, 1, BYTES, stream));
  c_acc_graph graph = end_graph(stream);
  assert_false(is_recording(stream));
  assert_int_equal(graph_info(graph).commands, 1);

  OK(c_acc_graph_launch(graph, NULL));
  OK(c_acc_graph_launch(empty, NULL));
  expect_bytes(address, BYTES, 1, NULL);
  OK(c_acc_graph_destroy(graph));
  OK(c_acc_graph_destroy(empty));
  unmap(data, BYTES, 0);
  OK(c_acc_kernel_destroy(kernel));
  OK(c_acc_event_destroy(event));
  OK(c_acc_stream_destroy(stream));
}

TEST(a_discarded_recording_runs_nothing_and_frees_what_it_kept) {
  c_acc_stream stream = new_stream();
  int number = 0;
  for (int destroys = 0; destroys < 2; ++destroys) {
    OK(c_acc_graph_begin(stream));
    append(NULL, (struct digit){&number, 1}, stream);
    OK(c_acc_memory_free(new_memory_on(stream, C_ACC_MEMORY_DEVICE, BYTES), stream));
    OK(destroys ? c_acc_stream_destroy(stream) : c_acc_graph_end(stream, NULL));
    OK(c_acc_device_synchronize(C_ACC_SELECTED));
    assert_int_equal(pool_of(C_ACC_MEMORY_DEVICE).live_count, 0);
  }
  assert_int_equal(number, 0);
}

/* Step i passes i + 1 through scratch memory of a growing size, into byte i of the result. */
TEST(a_graph_of_many_calls_keeps_the_scratch_of_few) {
  enum { STEPS = 100 };
  c_acc_stream stream = new_stream();
  char *result = new_memory(C_ACC_MEMORY_DEVICE, STEPS), found[STEPS];
  OK(c_acc_graph_begin(stream));
  void *plain = new_memory_on(stream, C_ACC_MEMORY_DEVICE, BYTES);
  OK(c_acc_memory_free(plain, stream));
  for (size_t i = 0; i < STEPS; ++i) {
    void *first = NULL, *second = NULL;
    OK(c_acc_scratch_allocate(BYTES + 100 * i, stream, &first));
    OK(c_acc_scratch_allocate(8, stream, &second));
    assert_true(first != second && first != plain);
    OK(c_acc_fill(first, (unsigned char)(i + 1), BYTES + 100 * i, stream));
    OK(c_acc_fill(second, 0, 8, stream));
    OK(c_acc_copy_on_device(result + i, first, 1, stream));
    OK(c_acc_memory_free(first, stream));
    OK(c_acc_memory_free(second, stream));
  }
  c_acc_graph graph = end_graph(stream);
  assert_in_range(graph_info(graph).kept_bytes, 100 * STEPS, 4 * (BYTES + 100 * STEPS));
  OK(c_acc_graph_launch(graph, stream));
  OK(c_acc_copy_to_host(found, result, STEPS, stream));
  for (int i = 0; i < STEPS; ++i) assert_int_equal(found[i], i + 1);
  OK(c_acc_graph_destroy(graph));
  OK(c_acc_memory_free(result, NULL));
  OK(c_acc_stream_destroy(stream));
}

TEST(a_graph_stays_on_its_device) {
  if (device_count() < 2) SKIP("there is one device");
  c_acc_stream stream = NULL;
  OK(c_acc_stream_create(1, 0, &stream));
  OK(c_acc_graph_begin(stream));
  c_acc_graph graph = end_graph(stream);
  REFUSED(c_acc_graph_launch(graph, NULL), C_ACC_ERROR_ARGUMENT, "of device 1, the stream of");
  OK(c_acc_graph_destroy(graph));
  OK(c_acc_stream_destroy(stream));
}

TEST(a_graph_that_the_vendor_refuses_is_replayed) {
  if (!is_test_backend() || !must_be_native())
    SKIP("only the test backend's graphs fail on request");
  struct controls *controls = NULL;
  c_acc_stream stream = new_stream();
  void *memory = new_memory(C_ACC_MEMORY_DEVICE, BYTES);
  OK(c_acc_device_native(C_ACC_SELECTED, (void **)&controls));
  const long objects = controls->live_objects;
  /* The first call creates an event. Then come the begin, the fill and the end. */
  for (unsigned char call = 2; call <= 4; ++call) {
    OK(c_acc_graph_begin(stream));
    OK(c_acc_fill(memory, call, BYTES, stream));
    controls->fail_at = controls->calls + call;
    c_acc_graph graph = end_graph(stream);
    assert_int_equal(graph_info(graph).native_commands, 0);
    OK(c_acc_graph_launch(graph, stream));
    expect_bytes(memory, BYTES, call, stream);
    OK(c_acc_graph_destroy(graph));
    assert_int_equal(controls->live_objects, objects);
  }
  OK(c_acc_memory_free(memory, NULL));
  OK(c_acc_stream_destroy(stream));
}

int test_graphs(void) {
  const struct CMUnitTest graphs[] = {
      INITIALISED(commands_run_in_order_at_each_launch_and_not_before),
      INITIALISED(launches_on_several_streams_keep_their_order),
      INITIALISED(memory_that_was_freed_in_the_recording_stays_with_the_graph),
      INITIALISED(a_graph_is_refused_once_its_memory_has_ended),
      INITIALISED(a_refused_free_does_not_tie_the_graph_to_that_memory),
      INITIALISED(what_cannot_be_recorded_is_refused_and_the_recording_goes_on),
      INITIALISED(a_discarded_recording_runs_nothing_and_frees_what_it_kept),
      INITIALISED(a_graph_of_many_calls_keeps_the_scratch_of_few),
      INITIALISED(a_graph_stays_on_its_device),
      INITIALISED(a_graph_that_the_vendor_refuses_is_replayed),
  };
  return cmocka_run_group_tests(graphs, NULL, NULL);
}
