#include "tests/support.h"
#include "tour_parts.h"

enum { BYTES = 256 };

static void visit_devices(void) {
  c_acc_backend_info backend = {.size = sizeof backend};
  uint64_t available = 0;
  int count = 0, device = -1, least = 0, greatest = 0;
  OK(c_acc_backend_count(&count));
  OK(c_acc_backend_query(count - 1, &backend));
  OK(c_acc_device_selected(&device));
  OK(c_acc_device_select(device));
  OK(c_acc_device_select_for_thread(C_ACC_SELECTED));
  OK(c_acc_device_memory(device, &available));
  OK(c_acc_device_native(device, &(void *){NULL}));
  OK(c_acc_stream_priorities(device, &least, &greatest));
  assert_true(available > 0 && greatest <= least);
  REFUSED(c_acc_device_select(device_count()), C_ACC_ERROR_UNAVAILABLE, "there is no device");
}

static void set_flag(void *data) { **(bool **)data = true; }

static void visit_events(c_acc_stream stream) {
  c_acc_event start = new_event(C_ACC_EVENT_TIMED), stop = new_event(C_ACC_EVENT_TIMED);
  bool has_run = false, *flag = &has_run;
  int is_complete = 0;
  double seconds = -1;
  OK(c_acc_event_record(start, stream));
  OK(c_acc_stream_call(stream, set_flag, &flag, sizeof flag));
  OK(c_acc_event_record(stop, stream));
  OK(c_acc_stream_wait(NULL, stop));
  OK(c_acc_event_synchronize(stop));
  OK(c_acc_event_query(stop, &is_complete));
  OK(c_acc_event_elapsed(start, stop, &seconds));
  assert_true(has_run && is_complete && seconds >= 0);
  OK(c_acc_event_destroy(start));
  OK(c_acc_event_destroy(stop));
}

static void visit_graphs(c_acc_stream stream) {
  char *first = new_memory(C_ACC_MEMORY_DEVICE, 2 * BYTES), *second = first + BYTES;
  c_acc_graph graph = NULL;
  c_acc_graph_info info = {.size = sizeof info};
  OK(c_acc_graph_begin(stream));
  OK(c_acc_fill(first, 7, BYTES, stream));
  OK(c_acc_copy_on_device(second, first, BYTES, stream));
  OK(c_acc_graph_end(stream, &graph));
  OK(c_acc_graph_query(graph, &info));
  OK(c_acc_graph_launch(graph, stream));
  assert_int_equal(info.commands, 2);
  expect_bytes(second, BYTES, 7, stream);
  OK(c_acc_graph_destroy(graph));
  OK(c_acc_memory_free(first, stream));
}

static void count_line(const char *line, void *count) { *(int *)count += *line != '\0'; }

static void visit_mappings(c_acc_stream stream) {
  struct {
    char *member, bytes[BYTES];
  } data = {.member = data.bytes, .bytes = {3}};
  c_acc_scope scope = NULL;
  void *copy = NULL;
  int lines = 0;
  OK(c_acc_scope_create("tour", &scope));
  OK(c_acc_scope_own_memory(scope, new_memory(C_ACC_MEMORY_PINNED, BYTES)));
  OK(c_acc_scope_put(scope, "key", 3, &data, NULL));
  OK(c_acc_scope_map(scope, &data, sizeof data, C_ACC_MAP_OUT, "data", stream, NULL));
  OK(c_acc_map(data.bytes, BYTES, 0, "bytes", stream, &copy));
  OK(c_acc_update_device(&data, sizeof data, stream));
  if (selected_device().features & C_ACC_FEATURE_POINTERS) {
    OK(c_acc_attach(&data.member, stream));
    OK(c_acc_detach(&data.member, 0, stream));
  }
  expect_bytes(copy, 1, 3, stream);
  OK(c_acc_fill(copy, 5, BYTES, stream));
  OK(c_acc_dump(C_ACC_SELECTED, count_line, &lines));
  OK(c_acc_unmap(data.bytes, BYTES, 0, stream, NULL));
  OK(c_acc_scope_release(scope));
  assert_true(lines > 0 && data.bytes[BYTES - 1] == 5);
}

void visit_core(void) {
  c_acc_stream stream = new_stream();
  visit_devices();
  visit_events(stream);
  visit_graphs(stream);
  visit_mappings(stream);
  OK(c_acc_device_synchronize(C_ACC_SELECTED));
  OK(c_acc_stream_destroy(stream));
}
