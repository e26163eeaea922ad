/* Runs a client from init to finalize again and again, and each time fails the next call into the
 * plugin, or the next host allocation. A call that fails must say why, and must succeed when it is
 * made again; the results must be exact; and nothing may be left. */
#include "heap.h"
#include "scene.h"

#include <stdio.h>

/* C[0] += A * B twice for each stack, in 2x2 blocks. */
struct data {
  double a[4], b[4], c[4], norm;
  int32_t uniform[2][3], mixed[2][6], zero, four;
};
static const struct data input = {
    {1, 2, 3, 4}, {5, 6, 7, 8}, .mixed = {{2, 2, 2}, {2, 2, 2}}, .four = 4};
static const double transposed_result[] = {6 * 23, 6 * 31, 6 * 34, 6 * 46};

static struct controls *controls;
static struct {
  enum heap_scope scope; /* without one, the plugin fails */
  c_acc_status status;
  long at;
  int errors;
  char faultless_plan[C_SMM_MAX_PLAN_BYTES];
} fault;

static c_acc_status disarm(c_acc_status status) {
  heap_watch.scope = HEAP_NONE;
  if (status == C_ACC_SUCCESS) return status;
  const char *message = c_acc_error_message();
  const bool is_expected =
      fault.scope ? strstr(message, "memory") && !fault.errors
                  : status == fault.status &&
                        (fault.errors ? status == C_ACC_ERROR_DEVICE_LOST
                                      : strstr(message, "injected") || strstr(message, "lost"));
  if (!is_expected || strncmp(message, "c_", 2) != 0)
    fail_msg("fault %ld gives status %d: %s", fault.at, status, message);
  ++fault.errors;
  return status;
}

/* For calls that end their object even if they fail, or that there is no use in repeating. */
#define ONCE(call) (heap_watch.scope = fault.scope, disarm(call))

/* Only a lost device fails twice, and the run then ends early. */
#define STEP(call) TRY(ONCE(call) == C_ACC_SUCCESS ? C_ACC_SUCCESS : ONCE(call))

static void do_nothing(void *data) { (void)data; }

static c_acc_status multiply(struct data *on_device, c_acc_stream stream) {
  c_smm_stack stack = {
      sizeof stack, 2,     on_device->uniform, on_device->a, on_device->b, on_device->c, .m = 2,
      .n = 2,       .k = 2};
  char plan[C_SMM_MAX_PLAN_BYTES];
  STEP(c_smm_prepare(&stack, C_ACC_SELECTED, plan));
  if (!fault.at) memcpy(fault.faultless_plan, plan, sizeof plan);
  assert_string_equal(plan, fault.faultless_plan); /* no slower kernel stays behind */
  STEP(c_smm_multiply(&stack, stream));
  stack.flags = C_SMM_DETERMINISTIC;
  STEP(c_smm_multiply(&stack, stream));
  stack.flags = 0, stack.format = C_SMM_MIXED_32, stack.entries = on_device->mixed;
  STEP(c_smm_multiply(&stack, stream));

  const c_smm_blocks blocks = {sizeof blocks,    1,         on_device->c, &on_device->zero,
                               &on_device->four, .rows = 2, .columns = 2};
  STEP(c_smm_transpose(&blocks, stream));
  STEP(c_smm_norms(&blocks, C_SMM_DOUBLE, &on_device->norm, stream));
  c_smm_statistics statistics = {.size = sizeof statistics};
  STEP(c_smm_statistics_query(2, &statistics));
  assert_true(statistics.flops == 32);
  return C_ACC_SUCCESS;
}

static void expect_result(const struct data *output) {
  assert_memory_equal(output->c, transposed_result, sizeof output->c);
  assert_true(output->norm == 36 * (23 * 23 + 31 * 31 + 34 * 34 + 46 * 46));
}

static c_acc_status use_graph(c_acc_scope scope, char *on_device, c_acc_stream stream) {
  c_acc_graph graph = NULL;
  void *scratch = NULL;
  do { /* a failed end discards the recording */
    STEP(c_acc_graph_begin(stream));
    STEP(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, 1, stream, &scratch));
    STEP(c_acc_fill(scratch, 7, 1, stream));
    STEP(c_acc_copy_on_device(on_device, scratch, 1, stream));
    STEP(c_acc_memory_free(scratch, stream));
    STEP(c_acc_stream_call(stream, do_nothing, NULL, 0));
  } while (ONCE(c_acc_graph_end(stream, &graph)) != C_ACC_SUCCESS);
  STEP(c_acc_scope_own_graph(scope, graph));
  STEP(c_acc_graph_launch(graph, stream));
  return C_ACC_SUCCESS;
}

static c_acc_status use_mapped_data(c_acc_stream stream) {
  static char values[2], *holder = values;
  c_acc_scope scope = NULL;
  void *on_device = NULL;
  values[0] = 0, values[1] = 1;
  STEP(c_acc_scope_create("owner", &scope));
  STEP(c_acc_scope_put(scope, "key", 3, values, NULL));
  STEP(c_acc_map(values, 2, C_ACC_MAP_IN, "values", stream, &on_device));
  STEP(c_acc_scope_map(scope, &holder, sizeof holder, C_ACC_MAP_IN, "holder", NULL, NULL));
  STEP(c_acc_attach(&holder, stream));
  TRY(use_graph(scope, on_device, stream));
  values[1] = 2;
  STEP(c_acc_update_device(values + 1, 1, stream));
  STEP(c_acc_detach(&holder, 0, stream));
  values[1] = 0;
  STEP(c_acc_unmap(values, 2, C_ACC_MAP_OUT, stream, NULL));
  assert_memory_equal(values, "\7\2", 2);
  ONCE(c_acc_scope_release(scope));
  return C_ACC_SUCCESS;
}

static c_acc_status work(void) {
  c_acc_stream copying = NULL, computing = NULL;
  c_acc_event start = NULL, stop = NULL;
  struct data *on_device = NULL, *spare = NULL, *pinned = NULL, output;
  STEP(c_acc_stream_create(C_ACC_SELECTED, 0, &copying));
  STEP(c_acc_stream_create(C_ACC_SELECTED, -1, &computing));
  STEP(c_acc_event_create(C_ACC_SELECTED, C_ACC_EVENT_TIMED, &start));
  STEP(c_acc_event_create(C_ACC_SELECTED, C_ACC_EVENT_TIMED, &stop));
  STEP(c_acc_device_memory(C_ACC_SELECTED, &(uint64_t){0}));
  STEP(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, sizeof input, NULL, (void **)&on_device));
  STEP(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, sizeof input, copying, (void **)&spare));
  STEP(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, sizeof input, NULL, (void **)&pinned));

  *pinned = input;
  STEP(c_acc_copy_to_device(spare, pinned, sizeof input, copying));
  STEP(c_acc_copy_on_device(on_device, spare, sizeof input, copying));
  STEP(c_acc_fill(on_device->c, 0, sizeof input.c, copying));
  STEP(c_acc_event_record(start, copying));
  STEP(c_acc_stream_wait(computing, start));
  /* With two busy streams a fence needs memory, and the next allocation asks the device. */
  STEP(c_acc_memory_free(spare, NULL));
  STEP(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, sizeof input, NULL, (void **)&spare));
  TRY(multiply(on_device, computing));
  STEP(c_acc_stream_call(computing, do_nothing, NULL, 0));
  STEP(c_acc_event_record(stop, computing));
  STEP(c_acc_event_query(stop, &(int){0}));
  STEP(c_acc_event_elapsed(start, stop, &(double){0}));
  STEP(c_acc_copy_to_host(&output, on_device, sizeof output, computing));
  expect_result(&output);
  TRY(use_mapped_data(computing));

  STEP(c_acc_fill(spare, 0, sizeof input, copying));
  STEP(c_acc_memory_free(spare, copying));
  STEP(c_acc_pool_limit(C_ACC_SELECTED, C_ACC_MEMORY_DEVICE, 0));
  STEP(c_acc_fill(on_device, 0, sizeof input, computing));
  STEP(c_acc_device_synchronize(C_ACC_SELECTED));
  ONCE(c_acc_event_destroy(start));
  ONCE(c_acc_stream_destroy(copying));
  /* The rest is left to finalize, with work pending. */
  STEP(c_acc_fill(on_device, 0, sizeof input, computing));
  STEP(c_acc_fill(on_device, 0, sizeof input, NULL));
  return C_ACC_SUCCESS;
}

/* Returns whether the fault has struck. */
static bool run_client(void) {
  char at[32];
  snprintf(at, sizeof at, "%ld", fault.scope ? 0 : fault.at);
  setenv("C_ACC_TEST_FAIL_AT", at, 1);
  heap_watch = (struct heap_watch){.fail_at = fault.at};
  fault.errors = 0;
  const c_acc_status wanted = fault.status;
  fault.status = C_ACC_ERROR_BACKEND; /* as the plugin starts */
  const bool has_started = ONCE(c_smm_init()) == C_ACC_SUCCESS;
  controls->failure = fault.status = wanted;
  if (!has_started) {
    unsetenv("C_ACC_TEST_FAIL_AT");
    OK(c_smm_init());
  }
  if (work() != C_ACC_SUCCESS) assert_int_equal(fault.status, C_ACC_ERROR_DEVICE_LOST);
  ONCE(c_smm_finalize());
  REFUSED(c_acc_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
  if (controls->live_objects) fail_msg("fault %ld leaves objects in the plugin", fault.at);
  return !has_started || (fault.scope ? heap_watch.allocations : controls->calls) >= fault.at;
}

static long live_blocks(void) {
  unsetenv("C_ACC_TEST_FAIL_AT");
  OK(c_acc_init()); /* the loader frees the text of its latest error */
  OK(c_acc_finalize());
  return heap_live_blocks();
}

static void fail_each(enum heap_scope scope, c_acc_status status, bool keeps_cache) {
  fault = (__typeof__(fault)){.scope = scope, .status = status};
  run_client(); /* loads the plugin, and compiles what it keeps */
  int errors = 0;
  for (bool has_struck = true; has_struck; errors += fault.errors > 0) {
    if (!keeps_cache) remove_tree("cache");
    char at[32];
    snprintf(at, sizeof at, "%ld", ++fault.at);
    setenv("C_ACC_TEST_FAIL_AT", at, 1); /* which keeps each value for ever */
    const long before = live_blocks();
    has_struck = run_client();
    if (scope != HEAP_OURS && live_blocks() > before) fail_msg("fault %ld leaks memory", fault.at);
  }
  /* The others are survived: a cache is missed, or a probe of the pool stays without an answer. */
  print_message("%d of %ld faults gave an error\n", errors, fault.at - 1);
  assert_true(errors > fault.at / 2);
}

static void fail_each_on_the_test_plugin(bool keeps_cache) {
  fail_each(HEAP_NONE, C_ACC_ERROR_BACKEND, keeps_cache);
  fail_each(HEAP_NONE, C_ACC_ERROR_DEVICE_LOST, keeps_cache);
  fail_each(HEAP_ALL, C_ACC_ERROR_OUT_OF_MEMORY, keeps_cache);
}

TEST(with_host_functions) { fail_each_on_the_test_plugin(false); }

TEST(with_kernels_that_are_compiled) {
  pose_as("gfx90a");
  fail_each_on_the_test_plugin(false);
}

TEST(with_kernels_from_the_disk) {
  pose_as("gfx90a");
  fail_each_on_the_test_plugin(true);
}

TEST(with_a_table_and_a_trace) {
  FILE *table = fopen("table.csv", "w");
  assert_non_null(table);
  fputs("version,language,architecture,type,layout,m,n,k,plan\n"
        "1,host,test,double,normal,2,2,2,loops\n",
        table);
  fclose(table);
  setenv("C_SMM_PARAMS", "table.csv", 1);
  setenv("C_SMM_TRACE", "trace.stacks", 1);
  fail_each_on_the_test_plugin(false);
}

TEST(in_the_host_plugin) {
  setenv("C_ACC_BACKEND", "host", 1);
  fail_each(HEAP_ALL, C_ACC_ERROR_OUT_OF_MEMORY, true);
}

/* The argument 1 or 2 runs half of the tests, so that two cores can share them. */
int main(int argc, char **argv) {
  if (argc > 1) (*argv[1] == '1' ? cmocka_set_skip_filter : cmocka_set_test_filter)("*_disk");
  setenv("CMOCKA_TEST_ABORT", "1", 1); /* after a crash a lock may be held, and the rest hang */
  setenv("C_ACC_BACKEND", "test", 1);
  OK(c_acc_init());
  controls = plugin_controls();
  OK(c_acc_finalize());
  const struct CMUnitTest each_failure[] = {
      IN_SCENE(with_host_functions), IN_SCENE(with_kernels_that_are_compiled),
      IN_SCENE(with_kernels_from_the_disk), IN_SCENE(with_a_table_and_a_trace),
      IN_SCENE(in_the_host_plugin)};
  return cmocka_run_group_tests(each_failure, NULL, NULL);
}
