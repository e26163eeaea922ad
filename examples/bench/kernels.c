/* bench_kernels EDGE: portable kernels on the host backend, against the same loops in OpenMP C, on
 * arrays of EDGE^2 doubles. Both are compiled for this processor, and use the same arrays. */
#include "../example.h"

#include <math.h>
#include <string.h>

extern const char embedded_kernels_cl[];

enum { THREADS = 256 /* as in kernels.cl */, GROUPS_PER_UNIT = 16, ROUNDS = 9 };

static int n, edge;
static double *x, *y, *out;

static void triad(void) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) out[i] = x[i] + 3 * y[i];
}

static void stencil(void) {
#pragma omp parallel for
  for (int j = 1; j < edge - 1; ++j)
    for (int at = j * edge + 1; at < j * edge + edge - 1; ++at)
      out[at] = 0.25 * (x[at - 1] + x[at + 1] + x[at - edge] + x[at + edge]);
}

static void dot(void) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i) sum += x[i] * y[i];
  *out += sum;
}

static void dot_simd(void) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; ++i) sum += x[i] * y[i];
  *out += sum;
}

struct pair {
  const char *entry, *loop_name;
  void (*loop)(void);
  c_acc_grid grid;
  c_acc_kernel kernel;
};

static void run(const struct pair *pair, int is_kernel) {
  const c_acc_argument arguments[] = {
      {&n, sizeof n}, {&edge, sizeof edge}, {x, 0}, {y, 0}, {out, 0}};
  if (is_kernel)
    must(c_acc_kernel_launch(pair->kernel, &pair->grid, arguments, COUNT_OF(arguments), NULL));
  else
    pair->loop();
}

/* The data are small integers, so the results are exact in any order. */
static void check(const struct pair *pair) {
  const size_t bytes = (size_t)n * sizeof *out;
  double *wanted = allocate_zeroed(bytes, 1);
  for (int is_kernel = 0; is_kernel < 2; ++is_kernel) {
    memcpy(wanted, out, bytes);
    memset(out, 0, bytes);
    run(pair, is_kernel);
  }
  if (memcmp(wanted, out, bytes) != 0) die("a kernel and its loop disagree");
  free(wanted);
}

static void compare(struct pair *pair) {
  const c_acc_kernel_source source = {sizeof source, embedded_kernels_cl, .entry = pair->entry};
  must(c_acc_kernel_create(C_ACC_SELECTED, &source, &pair->kernel));
  check(pair);
  const int calls = 1 + 8000000 / (n + 4000);
  double best[2] = {INFINITY, INFINITY};
  for (int turn = 0; turn < 2 * ROUNDS; ++turn) {
    const double start = seconds_now();
    for (int call = 0; call < calls; ++call) run(pair, turn % 2);
    best[turn % 2] = fmin(best[turn % 2], (seconds_now() - start) / calls);
  }
  printf("%-14s %-9s %10.1f %10.1f %6.2f\n", pair->entry, pair->loop_name, 1e6 * best[1],
         1e6 * best[0], best[1] / best[0]);
}

static double *new_array(int period) {
  void *memory = NULL;
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, (size_t)n * sizeof(double), NULL, &memory));
  double *array = memory;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) array[i] = i % period;
  return array;
}

int main(int argc, char **argv) {
  edge = parse_number(argc == 2 ? argv[1] : NULL, 3, 30000,
                      "usage: bench_kernels EDGE, with EDGE from 3 to 30000");
  n = edge * edge;
  must(c_acc_init());
  const c_acc_device_info device = selected_device();
  if (device.language != C_ACC_LANGUAGE_HOST) die("bench_kernels needs C_ACC_BACKEND=host");
  x = new_array(7), y = new_array(5), out = new_array(1);

  const c_acc_grid each = {{(n + THREADS - 1) / THREADS}, {THREADS}};
  const c_acc_grid few = {{GROUPS_PER_UNIT * device.compute_units}, {THREADS}};
  const c_acc_grid tiles = {{(edge + 31) / 32, (edge + 7) / 8}, {32, 8}};
  struct pair pairs[] = {{"triad", "triad", triad, .grid = each},
                         {"triad_strided", "triad", triad, .grid = few},
                         {"stencil", "stencil", stencil, .grid = tiles},
                         {"dot_tree", "dot", dot, .grid = each},
                         {"dot_strided", "dot", dot, .grid = few},
                         {"dot_group_sum", "dot", dot, .grid = each},
                         {"dot_tree", "dot_simd", dot_simd, .grid = each},
                         {"dot_strided", "dot_simd", dot_simd, .grid = few}};
  printf("%s, %s\n%-14s %-9s %10s %10s %6s\n", device.name, device.compiler, "kernel", "loop",
         "kernel_us", "loop_us", "ratio");
  for (size_t i = 0; i < COUNT_OF(pairs); ++i) compare(&pairs[i]);
  must(c_acc_finalize());
  return EXIT_SUCCESS;
}
