/* bench_vectors MEBIBYTES: the calls on vectors of that size, as a share of the bandwidth of a
 * copy. A rate counts each vector that a call reads or writes once for each. */
#include "c_smm.h"
#include "timing.h"

enum { COPY, FILL, SCALE, AXPY, CONJUGATE, CONVERT, SUM, DOT, NORM, MAXIMUM, OPERATIONS };

static const struct {
  const char *name;
  double passes;
} operations[OPERATIONS] = {{"copy", 2},      {"fill", 1},    {"scale", 2}, {"axpy", 3},
                            {"conjugate", 2}, {"convert", 2}, {"sum", 1},   {"dot", 2},
                            {"norm", 1},      {"maximum", 1}};

static const struct type {
  const char *name;
  c_smm_type code, other; /* which it is converted from or to */
  size_t bytes;
  int is_complex;
} types[] = {{"double", C_SMM_DOUBLE, C_SMM_FLOAT, 8, 0},
             {"float", C_SMM_FLOAT, C_SMM_FLOAT, 4, 0},
             {"complex-double", C_SMM_COMPLEX_DOUBLE, C_SMM_COMPLEX_FLOAT, 16, 1},
             {"complex-float", C_SMM_COMPLEX_FLOAT, C_SMM_COMPLEX_FLOAT, 8, 1}};

struct job {
  struct type type;
  int64_t n;
  void *x, *y, *result;
  c_acc_stream stream;
};

static const void *one_of(c_smm_type type) {
  static const double in_double[2] = {1};
  static const float in_float[2] = {1};
  return type == C_SMM_FLOAT || type == C_SMM_COMPLEX_FLOAT ? (const void *)in_float : in_double;
}

static c_acc_status submit(const struct job *job, int operation) {
  const c_smm_type type = job->type.code;
  const c_smm_memory there = C_SMM_DEVICE;
  const int64_t n = job->n;
  void *x = job->x, *y = job->y, *result = job->result;
  c_acc_stream stream = job->stream;
  switch (operation) {
  case COPY: return c_acc_copy_on_device(y, x, (size_t)n * job->type.bytes, stream);
  case FILL: return c_smm_fill(type, n, one_of(type), y, 1, stream);
  case SCALE: return c_smm_scale(type, n, one_of(type), C_SMM_HOST, y, 1, stream);
  case AXPY: return c_smm_axpy(type, n, one_of(type), C_SMM_HOST, x, 1, y, 1, stream);
  case CONJUGATE: return c_smm_conjugate(type, n, x, 1, stream);
  case CONVERT: return c_smm_convert(n, type, x, 1, job->type.other, y, 1, stream);
  case SUM: return c_smm_sum(type, n, x, 1, result, there, stream);
  case DOT: return c_smm_dot(type, n, x, 1, y, 1, result, there, stream);
  case NORM: return c_smm_norm(type, C_SMM_NORM_2, n, x, 1, result, there, stream);
  default:
    return job->type.is_complex ? c_smm_norm(type, C_SMM_NORM_MAX, n, x, 1, result, there, stream)
                                : c_smm_maximum(type, n, x, 1, result, there, stream);
  }
}

static void enqueue(const void *job, int operation) { must(submit(job, operation)); }

/* With x = 1, these leave y = 2, and so the dot product 2 n. */
static void check(const struct job *job) {
  double dot = 0;
  must(c_smm_fill(job->type.code, job->n, one_of(job->type.code), job->x, 1, job->stream));
  for (int operation = FILL; operation <= CONJUGATE; ++operation) enqueue(job, operation);
  enqueue(job, DOT);
  must(c_smm_convert(1, job->type.code, job->result, 1, C_SMM_DOUBLE, job->y, 1, job->stream));
  must(c_acc_copy_to_host(&dot, job->y, sizeof dot, job->stream));
  if (dot != 2.0 * (double)job->n) die("the result is wrong");
}

static void report(const struct job *job) {
  double seconds[OPERATIONS];
  time_ways(enqueue, job, OPERATIONS, job->stream, seconds);
  printf("%-15s %9.0f", job->type.name,
         2e-9 * (double)job->n * (double)job->type.bytes / seconds[COPY]);
  for (int i = COPY + 1; i < OPERATIONS; ++i) {
    const int is_halved = i == CONVERT && job->type.other != job->type.code;
    const double passes = is_halved ? 1.5 : operations[i].passes;
    if (i == CONJUGATE && !job->type.is_complex)
      printf(" %9s", "-");
    else
      printf(" %8.0f%%", 100 * passes / seconds[i] / (operations[COPY].passes / seconds[COPY]));
  }
  putchar('\n');
}

int main(int argc, char **argv) {
  const size_t bytes = (size_t)parse_number(argc == 2 ? argv[1] : NULL, 1, 1 << 16,
                                            "usage: bench_vectors MEBIBYTES, from 1 to 65536")
                       << 20;
  must(c_smm_init());
  struct job job = {.x = device_bytes(bytes), .y = device_bytes(bytes), .result = device_bytes(16)};
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &job.stream));
  printf("%s\n%-15s %9s", selected_device().name, "type", "copy_GB/s");
  for (int i = COPY + 1; i < OPERATIONS; ++i) printf(" %9s", operations[i].name);
  putchar('\n');
  for (size_t i = 0; i < COUNT_OF(types); ++i) {
    job.type = types[i];
    job.n = (int64_t)(bytes / types[i].bytes);
    check(&job);
    report(&job);
  }
  must(c_smm_finalize());
  return EXIT_SUCCESS;
}
