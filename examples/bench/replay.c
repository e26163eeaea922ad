/* bench_replay: 100 tiny launches, submitted one by one and replayed as a graph. */
#include "../example.h"

enum { LAUNCHES = 100, ROUNDS = 501 };

static const char text[] = "C_ACC_KERNEL void count(C_ACC_GLOBAL int *counter) { ++*counter; }";

struct bench {
  c_acc_stream stream;
  c_acc_kernel kernel;
  void *counter;
};

static void submit(const struct bench *bench) {
  const c_acc_argument counter = {bench->counter, 0};
  for (int i = 0; i < LAUNCHES; ++i)
    must(c_acc_kernel_launch(bench->kernel, &(c_acc_grid){{1}, {1}}, &counter, 1, bench->stream));
}

static int compare(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double values[ROUNDS]) {
  qsort(values, ROUNDS, sizeof *values, compare);
  return values[ROUNDS / 2];
}

static void report(const char *what, double seconds[2][ROUNDS]) {
  const double submitted = median(seconds[0]), replayed = median(seconds[1]);
  printf("%s: submitted %.1f us, replayed %.1f us, %.2fx\n", what, 1e6 * submitted, 1e6 * replayed,
         submitted / replayed);
}

static void measure(const struct bench *bench, c_acc_graph graph) {
  static double enqueued[2][ROUNDS], done[2][ROUNDS];
  for (int round = 0; round < ROUNDS; ++round) {
    for (int replays = 0; replays < 2; ++replays) {
      const double started = seconds_now();
      replays ? must(c_acc_graph_launch(graph, bench->stream)) : submit(bench);
      enqueued[replays][round] = seconds_now() - started;
      must(c_acc_stream_synchronize(bench->stream));
      done[replays][round] = seconds_now() - started;
    }
  }
  report("until enqueued", enqueued);
  report("until done", done);
}

int main(void) {
  struct bench bench = {0};
  const c_acc_kernel_source source = {sizeof source, text, .entry = "count"};
  must(c_acc_init());
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &bench.stream));
  must(c_acc_kernel_create(C_ACC_SELECTED, &source, &bench.kernel));
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, sizeof(int), NULL, &bench.counter));
  must(c_acc_fill(bench.counter, 0, sizeof(int), bench.stream));

  c_acc_graph graph = NULL;
  c_acc_graph_info info = {.size = sizeof info};
  must(c_acc_graph_begin(bench.stream));
  submit(&bench);
  must(c_acc_graph_end(bench.stream, &graph));
  must(c_acc_graph_query(graph, &info));
  printf("%s, %s: medians for %d launches, %d of them in a native graph\n",
         selected_device().backend, selected_device().name, LAUNCHES, (int)info.native_commands);
  measure(&bench, graph);

  int count = 0;
  must(c_acc_copy_to_host(&count, bench.counter, sizeof count, bench.stream));
  if (count != 2 * ROUNDS * LAUNCHES) die("not all launches have run");
  must(c_acc_graph_destroy(graph));
  must(c_acc_memory_free(bench.counter, NULL));
  must(c_acc_kernel_destroy(bench.kernel));
  must(c_acc_stream_destroy(bench.stream));
  must(c_acc_finalize());
  return EXIT_SUCCESS;
}
