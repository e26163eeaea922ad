/* bench_dense: dense products against cuBLAS, on the same arrays and stream. For a group, cuBLAS is
 * called in a loop. With C_SMM_BLAS=none, this times c_smm's own kernels alone. */
#include "c_smm.h"
#include "timing.h"

#include <cublas_v2.h>

enum { OURS, VENDORS, WAYS, MEMBERS = 200, ARRAY_BYTES = 1 << 30, PERIOD = 1 << 16 };

/* A batch, or with `shrinks` a group, whose members lose an equal part of those edges each. */
enum { SHRINKS_M = 1, SHRINKS_N = 2, SHRINKS_K = 4 };
static const struct workload {
  c_smm_type type;
  int m, n, k, count, shrinks;
  c_smm_operation transa, transb;
} workloads[] = {
    {C_SMM_DOUBLE, 64, 64, 64, .count = 1},
    {C_SMM_DOUBLE, 200, 200, 200, .count = 1},
    {C_SMM_DOUBLE, 512, 512, 512, .count = 1},
    {C_SMM_DOUBLE, 1000, 1000, 1000, .count = 1, .transb = C_SMM_OP_T},
    {C_SMM_DOUBLE, 4096, 4096, 4096, .count = 1},
    {C_SMM_DOUBLE, 64, 64, 100000, .count = 1, .transa = C_SMM_OP_T},
    {C_SMM_DOUBLE, 100000, 64, 64, .count = 1},
    {C_SMM_FLOAT, 4096, 4096, 4096, .count = 1},
    {C_SMM_COMPLEX_DOUBLE, 2048, 2048, 2048, .count = 1, .transa = C_SMM_OP_C},
    {C_SMM_COMPLEX_FLOAT, 2048, 2048, 2048, .count = 1},
    {C_SMM_DOUBLE, 8, 8, 8, .count = 100000},
    {C_SMM_DOUBLE, 16, 16, 16, .count = 50000},
    {C_SMM_DOUBLE, 32, 32, 32, .count = 10000},
    {C_SMM_DOUBLE, 50, 50, 50, .count = 5000},
    {C_SMM_DOUBLE, 256, 256, 256, .count = 200},
    {C_SMM_FLOAT, 32, 32, 32, .count = 10000},
    {C_SMM_COMPLEX_DOUBLE, 32, 32, 32, .count = 10000},
    {C_SMM_DOUBLE, 200, 200, 200, MEMBERS, .shrinks = SHRINKS_M | SHRINKS_N | SHRINKS_K},
    {C_SMM_DOUBLE, 274, 200, 200, MEMBERS, SHRINKS_K, .transb = C_SMM_OP_T},
    {C_SMM_DOUBLE, 274, 200, 200, MEMBERS, .shrinks = SHRINKS_N},
    {C_SMM_DOUBLE, 800, 400, 400, MEMBERS, SHRINKS_K, .transb = C_SMM_OP_T},
    {C_SMM_FLOAT, 274, 200, 200, MEMBERS, SHRINKS_K, .transb = C_SMM_OP_T}};

static const struct {
  const char *name;
  cudaDataType code;
  int bytes, flops, is_single;
} types[] = {[C_SMM_DOUBLE] = {"double", CUDA_R_64F, 8, 2, 0},
             [C_SMM_FLOAT] = {"float", CUDA_R_32F, 4, 2, 1},
             [C_SMM_COMPLEX_DOUBLE] = {"complex-double", CUDA_C_64F, 16, 8, 0},
             [C_SMM_COMPLEX_FLOAT] = {"complex-float", CUDA_C_32F, 8, 8, 1}};

static const union {
  double in_double[2];
  float in_float[2];
} ones[] = {{.in_double = {1}}, {.in_float = {1}}},
  minus_ones[] = {{.in_double = {-1}}, {.in_float = {-1}}}, zero = {{0}};

struct job {
  struct workload workload;
  c_smm_member members[MEMBERS]; /* a batch uses the first; the second's offsets are its strides */
  char *a, *b, *c[WAYS];
  c_acc_stream stream;
  cublasHandle_t blas;
};

static void call_cublas(const struct job *job, c_smm_member one, int count) {
  const struct workload *workload = &job->workload;
  const c_smm_member strides = job->members[1];
  const int bytes = types[workload->type].bytes, is_single = types[workload->type].is_single;
  const cudaDataType type = types[workload->type].code;
  const cublasComputeType_t precision = is_single ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;
  const cublasOperation_t transa = (int)workload->transa, transb = (int)workload->transb;
  const void *a = job->a + one.a * bytes, *b = job->b + one.b * bytes;
  void *c = job->c[VENDORS] + one.c * bytes;
  const int m = (int)one.m, n = (int)one.n, k = (int)one.k;
  if (count == 1)
    VENDOR(cublasGemmEx(job->blas, transa, transb, m, n, k, &ones[is_single], a, type, (int)one.lda,
                        b, type, (int)one.ldb, &zero, c, type, m, precision, CUBLAS_GEMM_DEFAULT));
  else
    VENDOR(cublasGemmStridedBatchedEx(job->blas, transa, transb, m, n, k, &ones[is_single], a, type,
                                      (int)one.lda, strides.a, b, type, (int)one.ldb, strides.b,
                                      &zero, c, type, m, strides.c, count, precision,
                                      CUBLAS_GEMM_DEFAULT));
}

static void enqueue(const void *opaque, int way) {
  const struct job *job = opaque;
  const struct workload *given = &job->workload;
  const c_smm_member first = job->members[0], strides = job->members[1];
  if (way == VENDORS && given->shrinks)
    for (int i = 0; i < given->count; ++i) call_cublas(job, job->members[i], 1);
  else if (way == VENDORS)
    call_cublas(job, first, given->count);
  else if (given->shrinks)
    must(c_smm_gemm_grouped(&(c_smm_group){sizeof(c_smm_group), given->type, given->transa,
                                           given->transb, given->count, job->members, .a = job->a,
                                           .b = job->b, .c = job->c[OURS]},
                            job->stream));
  else
    must(c_smm_gemm_batched(&(c_smm_batch){sizeof(c_smm_batch), given->type, given->transa,
                                           given->transb, given->count, first.m, first.n, first.k,
                                           NULL, NULL, job->a, job->b, job->c[OURS], first.lda,
                                           first.ldb, first.ldc, strides.a, strides.b, strides.c},
                            job->stream));
}

static int64_t edge_of(const struct workload *workload, int edge, int which, int member) {
  return workload->shrinks & which ? edge - edge * member / workload->count : edge;
}

/* Returns the flops. */
static double lay_out(struct job *job) {
  const struct workload *given = &job->workload;
  c_smm_member next = {0};
  double products = 0;
  for (int i = 0; i < MEMBERS; ++i) {
    next.ldc = next.m = edge_of(given, given->m, SHRINKS_M, i);
    next.n = edge_of(given, given->n, SHRINKS_N, i);
    next.k = edge_of(given, given->k, SHRINKS_K, i);
    next.lda = given->transa ? next.k : next.m;
    next.ldb = given->transb ? next.n : next.k;
    job->members[i] = next;
    next.a += next.m * next.k, next.b += next.k * next.n, next.c += next.m * next.n;
    products += (double)(next.m * next.n * next.k);
  }
  return types[given->type].flops * products / MEMBERS * given->count;
}

/* Random values, since the power that the device draws, and so its clock, depends on them. */
static void fill_randomly(const struct job *job, char *array) {
  static double values[PERIOD + 1];
  for (size_t i = 0; i < COUNT_OF(values); ++i) values[i] = sin((double)(i * i));
  const int is_single = types[job->workload.type].is_single;
  must(c_acc_copy_to_device(job->c[OURS], values, sizeof values, job->stream));
  must(c_smm_convert(COUNT_OF(values), C_SMM_DOUBLE, job->c[OURS], 1,
                     is_single ? C_SMM_FLOAT : C_SMM_DOUBLE, array, 1, job->stream));
  for (size_t filled = sizeof values >> is_single; filled < ARRAY_BYTES; filled *= 2)
    must(c_acc_copy_on_device(array + filled, array,
                              2 * filled < ARRAY_BYTES ? filled : ARRAY_BYTES - filled,
                              job->stream));
}

static double largest_of(const struct job *job, const void *array) {
  const c_smm_type type = job->workload.type;
  union {
    double in_double;
    float in_float;
  } found;
  must(c_smm_norm(type, C_SMM_NORM_MAX, ARRAY_BYTES / types[type].bytes, array, 1, &found,
                  C_SMM_HOST, job->stream));
  return types[type].is_single ? found.in_float : found.in_double;
}

static void check(const struct job *job) {
  const c_smm_type type = job->workload.type;
  fill_randomly(job, job->a);
  fill_randomly(job, job->b);
  for (int way = 0; way < WAYS; ++way) {
    must(c_acc_fill(job->c[way], 0, ARRAY_BYTES, job->stream));
    enqueue(job, way);
  }
  must(c_smm_axpy(type, ARRAY_BYTES / types[type].bytes, &minus_ones[types[type].is_single],
                  C_SMM_HOST, job->c[VENDORS], 1, job->c[OURS], 1, job->stream));
  const double tolerance = types[type].is_single ? 1e-4 : 1e-12;
  if (!(largest_of(job, job->c[OURS]) < tolerance * largest_of(job, job->c[VENDORS])))
    die("c_smm and cuBLAS disagree");
}

static char mark_of(const struct workload *workload, int which) {
  return workload->shrinks & which ? '*' : ' ';
}

int main(void) {
  static const char letters[] = "NTC";
  must(c_smm_init());
  if (selected_device().language != C_ACC_LANGUAGE_CUDA)
    die("bench_dense needs C_ACC_BACKEND=cuda");
  struct job job = {.a = device_bytes(ARRAY_BYTES),
                    .b = device_bytes(ARRAY_BYTES),
                    .c = {device_bytes(ARRAY_BYTES), device_bytes(ARRAY_BYTES)}};
  void *native = NULL;
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &job.stream));
  must(c_acc_stream_native(job.stream, &native));
  VENDOR(cublasCreate(&job.blas));
  VENDOR(cublasSetStream(job.blas, native));
  printf(
      "Rates are GFLOP/s. A * marks an edge that shrinks.\n%-15s %2s %7s %7s %7s %6s %8s %8s %7s\n",
      "type", "op", "m", "n", "k", "count", "c_smm", "cuBLAS", "speedup");
  for (const struct workload *at = workloads; at < workloads + COUNT_OF(workloads); ++at) {
    job.workload = *at;
    const double gigaflops = 1e-9 * lay_out(&job);
    double seconds[WAYS];
    check(&job);
    time_ways(enqueue, &job, WAYS, job.stream, seconds);
    printf("%-15s %c%c %6d%c %6d%c %6d%c %6d %8.0f %8.0f %7.2f\n", types[at->type].name,
           letters[at->transa], letters[at->transb], at->m, mark_of(at, SHRINKS_M), at->n,
           mark_of(at, SHRINKS_N), at->k, mark_of(at, SHRINKS_K), at->count,
           gigaflops / seconds[OURS], gigaflops / seconds[VENDORS],
           seconds[VENDORS] / seconds[OURS]);
    fflush(stdout);
  }
  VENDOR(cublasDestroy(job.blas));
  must(c_smm_finalize());
  return EXIT_SUCCESS;
}
