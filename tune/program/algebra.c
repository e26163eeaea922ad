#include "algebra.h"

#include "device_matrix.h"
#include "report.h"
#include "tune/base/program.h"
#include "tune/workloads/algebra_check.h"

#include <stdlib.h>

/* A liquid's smallest norm is 1e-6. These each drop about a tenth of the blocks. */
#define FILTER_EPS 1.6e-6
#define SUM_EPS 3.6e-6

struct bench {
  const char *name;
  struct algebra_options options;
  c_acc_stream stream;
  struct mirrored_pair pair;
  struct block_matrix room;
  c_bsm_matrix a, b, c;
  double copy_rate; /* in bytes a second */

  /* The arguments and results of the operation that is timed. */
  c_bsm_matrix other;
  union scalar alpha, beta;
  double eps;
  c_bsm_norm_kind kind;
  c_bsm_number number;
  void *from, *to;
  size_t bytes;
};

typedef c_acc_status operation(struct bench *bench);

static c_acc_status copy_bytes(struct bench *bench) {
  return c_acc_copy_on_device(bench->to, bench->from, bench->bytes, bench->stream);
}

static c_acc_status copy(struct bench *bench) {
  return c_bsm_copy(bench->a, bench->c, bench->stream);
}

static c_acc_status copy_to_other(struct bench *bench) {
  return c_bsm_copy(bench->a, bench->other, bench->stream);
}

static c_acc_status transpose(struct bench *bench) {
  return c_bsm_transpose(bench->a, C_BSM_TRANSPOSE, bench->c, bench->stream);
}

static c_acc_status add(struct bench *bench) {
  const c_bsm_sum sum = {sizeof sum,    bench->a,     bench->b,  bench->c,
                         &bench->alpha, &bench->beta, bench->eps};
  return c_bsm_add(&sum, bench->stream);
}

static c_acc_status scale(struct bench *bench) {
  return c_bsm_scale(bench->c, &bench->alpha, bench->stream);
}

static c_acc_status shift(struct bench *bench) {
  return c_bsm_add_to_diagonal(bench->c, &bench->alpha, bench->stream);
}

static c_acc_status filter(struct bench *bench) {
  return c_bsm_filter(bench->c, FILTER_EPS, bench->stream);
}

static c_acc_status trace(struct bench *bench) {
  return c_bsm_trace(bench->a, &bench->number, bench->stream);
}

static c_acc_status dot(struct bench *bench) {
  return c_bsm_dot(bench->a, bench->b, &bench->number, bench->stream);
}

static c_acc_status norm(struct bench *bench) {
  return c_bsm_norm(bench->a, bench->kind, &bench->number.real, bench->stream);
}

static c_acc_status multiply_vector(struct bench *bench) {
  const c_bsm_vector_product product = {sizeof product, bench->a,         .memory = C_BSM_DEVICE,
                                        .count = 1,     .x = bench->from, .y = bench->to};
  return c_bsm_multiply_vectors(&product, bench->stream);
}

/* The first run compiles, and does not count. `prepare` may be NULL. */
static double best_seconds(struct bench *bench, operation *prepare, operation *timed) {
  double best = INFINITY;
  for (int run = 0; run <= bench->options.runs; ++run) {
    if (prepare) must(prepare(bench));
    must(c_acc_stream_synchronize(bench->stream));
    const double start = seconds_now();
    must(timed(bench));
    must(c_acc_stream_synchronize(bench->stream));
    if (run) best = fmin(best, seconds_now() - start);
  }
  return best;
}

static double bytes_of(c_bsm_matrix matrix) {
  const c_bsm_info info = info_of(matrix);
  return (double)info.elements * type_bytes(info.type);
}

/* An operation without `bytes` touches so few that only its time is of interest. */
static void print_row(const struct bench *bench, const char *name, double seconds, double bytes) {
  const bool is_csv = bench->options.is_csv;
  const double rate = bytes / seconds;
  if (is_csv) print_name(stdout, bench->name, true);
  printf(is_csv ? ",%s,%.3f" : "%-22s %9.3f", name, 1e3 * seconds);
  if (bytes > 0)
    printf(is_csv ? ",%.1f,%.1f\n" : " %9.1f %16.1f\n", 1e-9 * rate, 100 * rate / bench->copy_rate);
  else
    puts(is_csv ? ",," : "");
  fflush(stdout);
}

static void check_c(struct bench *bench, const char *name, struct expected_sum expected) {
  if (bytes_of(bench->c) > bytes_of(bench->a) ||
      info_of(bench->c).blocks > info_of(bench->a).blocks)
    die("wrong result of %s: it is too large", name);
  get_blocks(bench->c, &bench->room, bench->stream);
  check_sum(name, &bench->pair, expected, &bench->room);
}

/* For an operation that reads so many bytes, and writes C. */
static void time_matrix(struct bench *bench, const char *name, operation *prepare, operation *timed,
                        double read_bytes, struct expected_sum expected) {
  const double seconds = best_seconds(bench, prepare, timed);
  check_c(bench, name, expected);
  print_row(bench, name, seconds, read_bytes > 0 ? read_bytes + bytes_of(bench->c) : 0);
}

static void time_number(struct bench *bench, const char *name, operation *timed, double bytes,
                        double wanted, double scale_of_error) {
  const double seconds = best_seconds(bench, NULL, timed);
  check_number(name, bench->number.real, wanted, scale_of_error);
  print_row(bench, name, seconds, bytes);
}

static void allocate_buffers(struct bench *bench, size_t bytes) {
  bench->bytes = bytes;
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, bench->stream, &bench->from));
  must(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, bench->stream, &bench->to));
}

static void free_buffers(const struct bench *bench) {
  must(c_acc_memory_free(bench->from, bench->stream));
  must(c_acc_memory_free(bench->to, bench->stream));
}

static void time_plain_copy(struct bench *bench) {
  allocate_buffers(bench, (size_t)bytes_of(bench->a));
  must(c_acc_fill(bench->from, 1, bench->bytes, bench->stream));
  const double seconds = best_seconds(bench, NULL, copy_bytes), bytes = 2 * (double)bench->bytes;
  free_buffers(bench);
  bench->copy_rate = bytes / seconds;
  print_row(bench, "device_copy", seconds, bytes);
}

static void time_numbers(struct bench *bench) {
  const struct matrix_numbers wanted = numbers_of(&bench->pair);
  const double bytes = bytes_of(bench->a);
  time_number(bench, "trace", trace, 0, wanted.trace, wanted.diagonal_magnitudes);
  time_number(bench, "dot", dot, 2 * bytes, wanted.dot, wanted.frobenius * wanted.frobenius);
  const char *const names[] = {"frobenius_norm", "maximum_norm", "gershgorin_norm"};
  const double norms[] = {wanted.frobenius, wanted.maximum, wanted.gershgorin};
  for (bench->kind = 0; bench->kind < COUNT_OF(norms); ++bench->kind)
    time_number(bench, names[bench->kind], norm, bytes, norms[bench->kind], norms[bench->kind]);
}

/* The vector is the start of the matrix's values. */
static void time_vector(struct bench *bench) {
  const struct block_matrix *a = &bench->pair.a;
  allocate_buffers(bench, (size_t)(info_of(bench->a).rows * type_bytes(a->type)));
  must(c_acc_copy_to_device(bench->from, a->values, bench->bytes, bench->stream));
  const double seconds = best_seconds(bench, NULL, multiply_vector);
  must(c_acc_copy_to_host(bench->room.values, bench->to, bench->bytes, bench->stream));
  must(c_acc_stream_synchronize(bench->stream));
  free_buffers(bench);
  check_vector("multiply_vector", a, a->values, bench->room.values);
  print_row(bench, "multiply_vector", seconds, bytes_of(bench->a));
}

/* The copy is checked by copying it back. */
static void time_conversion(struct bench *bench, const char *name, c_smm_type type, int32_t count,
                            const int32_t *sizes) {
  const c_bsm_shape shape = {sizeof shape, count, count, sizes, sizes, .type = type};
  must(c_bsm_create(info_of(bench->a).device, &shape, &bench->other));
  const double seconds = best_seconds(bench, NULL, copy_to_other);
  must(c_bsm_copy(bench->other, bench->c, bench->stream));
  check_c(bench, name, (struct expected_sum){.alpha = 1, .is_rounded = type_is_single(type)});
  print_row(bench, name, seconds, bytes_of(bench->a) + bytes_of(bench->other));
  must(c_bsm_destroy(bench->other));
}

static void time_conversions(struct bench *bench) {
  const struct block_matrix *a = &bench->pair.a;
  if (!type_is_single(a->type))
    time_conversion(bench, "to_single",
                    type_parts(a->type) == 1 ? C_SMM_FLOAT : C_SMM_COMPLEX_FLOAT, a->block_rows,
                    a->row_sizes);
  int32_t *halves = allocate_zeroed(2 * (size_t)a->block_rows, sizeof *halves);
  for (int32_t i = 0; i < 2 * a->block_rows; ++i) halves[i] = (a->row_sizes[i / 2] + i % 2) / 2;
  time_conversion(bench, "to_half_blocks", a->type, 2 * a->block_rows, halves);
  free(halves);
}

/* The second time, B has lost some of its blocks. */
static void time_sums(struct bench *bench) {
  static const char *const names[2][2] = {{"add", "add_eps"}, {"add_unequal", "add_unequal_eps"}};
  for (int is_unequal = 0; is_unequal < 2; ++is_unequal) {
    const double b_eps = is_unequal ? FILTER_EPS : 0;
    must(c_bsm_filter(bench->b, b_eps, bench->stream));
    for (int has_eps = 0; has_eps < 2; ++has_eps) {
      bench->eps = has_eps ? SUM_EPS : 0;
      time_matrix(bench, names[is_unequal][has_eps], NULL, add,
                  bytes_of(bench->a) + bytes_of(bench->b),
                  (struct expected_sum){2, -1, .eps = bench->eps, .b_eps = b_eps});
    }
  }
}

static void print_heading(const struct bench *bench) {
  if (bench->options.is_csv) {
    if (bench->options.has_heading) puts("workload,operation,ms,GB/s,percent_of_copy");
    return;
  }
  if (!bench->options.has_heading) putchar('\n');
  print_name(stdout, bench->name, false);
  printf("\n%-22s %9s %9s %16s\n", "operation", "ms", "GB/s", "percent_of_copy");
}

void bench_algebra(const char *name, const struct block_matrix *liquid,
                   struct algebra_options options) {
  struct bench bench = {name, options, .pair = mirrored_pair_make(liquid)};
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &bench.stream));
  bench.a = upload_matrix(liquid, bench.stream);
  bench.b = upload_matrix(&bench.pair.b, bench.stream);
  bench.c = upload_matrix(liquid, bench.stream);
  bench.room = room_for(bench.a);
  real_set(liquid->type, &bench.alpha, 0, 2);
  real_set(liquid->type, &bench.beta, 0, -1);
  const double bytes = bytes_of(bench.a);

  print_heading(&bench);
  time_plain_copy(&bench);
  time_numbers(&bench);
  time_vector(&bench);
  time_sums(&bench);
  time_matrix(&bench, "scale", copy, scale, bytes, (struct expected_sum){.alpha = 2});
  time_matrix(&bench, "add_to_diagonal", copy, shift, 0, (struct expected_sum){1, .shift = 2});
  time_matrix(&bench, "filter", copy, filter, bytes, (struct expected_sum){1, .eps = FILTER_EPS});
  time_matrix(&bench, "transpose", NULL, transpose, bytes, (struct expected_sum){.beta = 1});
  time_matrix(&bench, "copy", NULL, copy, bytes, (struct expected_sum){.alpha = 1});
  time_conversions(&bench);

  must(c_bsm_destroy(bench.a));
  must(c_bsm_destroy(bench.b));
  must(c_bsm_destroy(bench.c));
  must(c_acc_stream_destroy(bench.stream));
  block_matrix_free(&bench.room);
  free(bench.pair.b.values);
}
