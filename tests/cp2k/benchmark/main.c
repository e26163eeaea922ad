/* time_dbm and time_dbcsr take workloads: model liquids, or files of recorded products. They time
 * each through the library's own call, by the library and by c_acc, with the matrices starting and
 * ending in the library's form on the host. They fail unless the two results agree. Under mpirun,
 * the matrices are dealt out to a grid of the ranks.
 *
 * BENCHMARK_RUNS sets the number of warm runs. */
#include "peer.h"
#include "tune/base/program.h"
#include "tune/workloads/liquid.h"
#include "tune/workloads/recorded_product.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int warm_runs = 3;

struct outcome {
  double seconds; /* of the best warm run */
  double flops, blocks, sum_of_squares;
};

static void make_workload(const char *text, struct whole_product *product) {
  if (access(text, F_OK) == 0) {
    recorded_product_make(recorded_product_read(text, C_SMM_DOUBLE), product);
    return;
  }
  struct liquid liquid;
  const char *fault = liquid_parse(text, C_SMM_DOUBLE, &liquid);
  if (fault) die("%s is no file, and no liquid either: %s", text, fault);
  if (!liquid_make(&liquid, product)) die("out of host memory");
}

static void *make(const struct block_matrix *matrix) {
  return peer_make(matrix->block_rows, matrix->block_columns, matrix->row_sizes,
                   matrix->column_sizes, matrix->row_starts, matrix->columns, matrix->offsets,
                   matrix->values);
}

/* Each run starts from a new C. */
static struct outcome measure(bool is_on_c_acc, const struct whole_product *product, void *a,
                              void *b) {
  struct outcome outcome = {.seconds = INFINITY};
  for (int run = 0; run <= warm_runs; ++run) {
    void *c = make(&product->c);
    peer_total(0);
    const double start = seconds_now();
    outcome.flops = peer_total((double)peer_multiply(
        is_on_c_acc, product->is_a_transposed, product->is_b_transposed, product->alpha, a, b,
        product->beta, c, product->keeps_pattern, product->eps));
    if (run > 0) outcome.seconds = fmin(outcome.seconds, seconds_now() - start);
    outcome.blocks = peer_total((double)peer_count_blocks(c));
    if (run == warm_runs) outcome.sum_of_squares = peer_total(peer_sum_of_squares(c));
    peer_release(c);
  }
  return outcome;
}

static void check(const char *workload, const char *what, double ours, double theirs,
                  double tolerance) {
  if (!(fabs(ours - theirs) <= tolerance * theirs))
    die("%s: c_acc gives %.15g for the %s, and the library %.15g", workload, ours, what, theirs);
}

/* Returns the speedup. A block on the very threshold of the filter may fall either way. */
static double compare(const char *workload) {
  struct whole_product product;
  make_workload(workload, &product);
  void *a = make(&product.a), *b = product.is_square ? a : make(&product.b);
  const struct outcome theirs = measure(false, &product, a, b),
                       ours = measure(true, &product, a, b);
  check(workload, "flops", ours.flops, theirs.flops, 1e-5);
  check(workload, "blocks", ours.blocks, theirs.blocks, 1e-5);
  check(workload, "sum of squares", ours.sum_of_squares, theirs.sum_of_squares, 1e-9);
  if (peer_rank() == 0)
    printf("%12.2f %12.2f %8.2f %10.0f %16.0f %20.12e  %s\n", 1e3 * theirs.seconds,
           1e3 * ours.seconds, theirs.seconds / ours.seconds, ours.blocks, ours.flops,
           ours.sum_of_squares, workload);
  fflush(stdout);
  if (b != a) peer_release(b);
  peer_release(a);
  whole_product_free(&product);
  return theirs.seconds / ours.seconds;
}

int main(int argc, char **argv) {
  if (argc < 2) die("give liquids, such as 23:11:4, or files of recorded products");
  setenv("C_ACC_STATISTICS", "1", true); /* they show whether c_bsm has taken the products */
  const char *runs = getenv("BENCHMARK_RUNS");
  if (runs) warm_runs = (int)parse_number("BENCHMARK_RUNS", runs, 1, 1000);
  start_session();
  if (peer_rank() == 0)
    printf("%12s %12s %8s %10s %16s %20s  %s\n", "library_ms", "c_acc_ms", "speedup", "blocks",
           "flops", "sum_of_squares", "workload");
  double logarithms = 0;
  for (int i = 1; i < argc; ++i) logarithms += log(compare(argv[i]));
  if (peer_rank() == 0)
    printf("geometric mean of the speedups: %.2f\n", exp(logarithms / (argc - 1)));
  stop_session();
  return EXIT_SUCCESS;
}
