/* Dense products against plain loops. NaN lies around A and B, and a value around C, so that a read
 * or a write outside a matrix shows. */
#include "suite.h"

#include <math.h>

enum { A, B, C, MOST_MEMBERS = 40 };
enum form { SINGLE, BATCH, GROUP };

struct trial {
  c_smm_type type;
  c_smm_operation transa, transb;
  double complex alpha, beta;
  enum form form;
  int count;
  c_smm_member members[MOST_MEMBERS];
  struct array arrays[3];
};

/* With an odd `padding`, no column but the first is aligned for wide loads. */
static void add_member(struct trial *trial, int64_t m, int64_t n, int64_t k, int padding) {
  const int64_t rows[] = {trial->transa ? k : m, trial->transb ? n : k, m};
  const int64_t columns[] = {trial->transa ? m : k, trial->transb ? k : n, n};
  int64_t starts[3];
  for (int i = A; i <= C; ++i) {
    starts[i] = (int64_t)trial->arrays[i].count + padding;
    trial->arrays[i].count = (size_t)(starts[i] + (rows[i] + padding) * columns[i]);
  }
  trial->members[trial->count++] = (c_smm_member){
      m,         n,         k,        rows[A] + padding, rows[B] + padding, rows[C] + padding,
      starts[A], starts[B], starts[C]};
}

static double complex *element(const struct trial *trial, const c_smm_member *member, int array,
                               int64_t row, int64_t column) {
  const int64_t start = array == A ? member->a : array == B ? member->b : member->c;
  const int64_t leading = array == A ? member->lda : array == B ? member->ldb : member->ldc;
  const bool is_transposed = array == A ? trial->transa : array == B && trial->transb;
  return &trial->arrays[array]
              .wanted[start + (is_transposed ? column + row * leading : row + column * leading)];
}

static void draw(const struct trial *trial, const c_smm_member *member, int array, uint64_t *seed) {
  const bool is_read = array == C ? trial->beta != 0 : trial->alpha != 0;
  for (int64_t j = 0; j < (array == A ? member->k : member->n); ++j)
    for (int64_t i = 0; i < (array == B ? member->k : member->m); ++i)
      *element(trial, member, array, i, j) = is_read ? small_integer(trial->type, seed) : NAN;
}

static void prepare(struct trial *trial) {
  uint64_t seed = 1;
  if (type_parts(trial->type) == 1)
    trial->alpha = creal(trial->alpha), trial->beta = creal(trial->beta);
  for (int i = A; i <= C; ++i) {
    trial->arrays[i] = array_of_gaps(trial->type, trial->arrays[i].count + 1, i == C ? 42 : NAN);
    for (int at = 0; at < trial->count; ++at) draw(trial, &trial->members[at], i, &seed);
    array_upload(&trial->arrays[i]);
  }
}

/* The specification. */
static void multiply_plainly(const struct trial *trial) {
  for (const c_smm_member *at = trial->members; at < trial->members + trial->count; ++at) {
#pragma omp parallel for
    for (int64_t j = 0; j < at->n; ++j) {
      for (int64_t i = 0; i < at->m; ++i) {
        double complex sum = 0, *c = element(trial, at, C, i, j);
        for (int64_t l = 0; l < at->k && trial->alpha != 0; ++l) {
          const double complex a = *element(trial, at, A, i, l), b = *element(trial, at, B, l, j);
          sum += (trial->transa == C_SMM_OP_C ? conj(a) : a) *
                 (trial->transb == C_SMM_OP_C ? conj(b) : b);
        }
        *c = trial->alpha * sum + (trial->beta != 0 ? trial->beta * *c : 0);
      }
    }
  }
}

static c_acc_status submit(const struct trial *trial, c_acc_stream stream) {
  const union scalar alpha = scalar_of(trial->type, trial->alpha),
                     beta = scalar_of(trial->type, trial->beta);
  const struct array *arrays = trial->arrays;
  const c_smm_member first = trial->members[0], second = trial->members[1];
  const void *a = array_at(&arrays[A], first.a), *b = array_at(&arrays[B], first.b);
  void *c = array_at(&arrays[C], first.c);
  if (trial->form == SINGLE)
    return c_smm_gemm(trial->type, trial->transa, trial->transb, first.m, first.n, first.k, &alpha,
                      a, first.lda, b, first.ldb, &beta, c, first.ldc, stream);
  if (trial->form == BATCH)
    return c_smm_gemm_batched(
        &(c_smm_batch){sizeof(c_smm_batch), trial->type, trial->transa, trial->transb, trial->count,
                       first.m, first.n, first.k, &alpha, &beta, a, b, c, first.lda, first.ldb,
                       first.ldc, second.a - first.a, second.b - first.b, second.c - first.c},
        stream);
  return c_smm_gemm_grouped(&(c_smm_group){sizeof(c_smm_group), trial->type, trial->transa,
                                           trial->transb, trial->count, trial->members, &alpha,
                                           &beta, arrays[A].device, arrays[B].device,
                                           arrays[C].device, .index_base = 0},
                            stream);
}

static void finish(const struct trial *trial, c_acc_stream stream) {
  array_expect(&trial->arrays[C], stream);
  for (int i = A; i <= C; ++i) array_free(&trial->arrays[i]);
}

static void check(struct trial *trial) {
  prepare(trial);
  OK(submit(trial, NULL));
  multiply_plainly(trial);
  finish(trial, NULL);
}

static void check_batch(struct trial trial, int count, int m, int n, int k, int padding) {
  trial.form = count > 1 ? BATCH : SINGLE;
  while (count--) add_member(&trial, m, n, k, padding);
  check(&trial);
}

/* Each type and pair of operations is a kernel of its own, and OpenCL on a CPU compiles slowly. */
static int stride_through_kinds(void) {
  const c_acc_device_info device = selected_device();
  return device.language == C_ACC_LANGUAGE_HOST ? 1 : device.kind == C_ACC_DEVICE_GPU ? 5 : 13;
}

static struct trial kind_of_trial(int number) {
  return (struct trial){number % TYPE_COUNT, number / TYPE_COUNT % 3, number / TYPE_COUNT / 3 % 3,
                        .alpha = 2 - I, .beta = -1 + 2 * I};
}

TEST(few_small_products_match) {
  check_batch(kind_of_trial(0), 2, 35, 19, 41, 0);
  check_batch(kind_of_trial(22), 1, 17, 33, 600, 1);
}

TEST(products_of_any_form_and_size_match) {
  uint64_t seed = 1;
  for (int kind = 0; kind < 9 * TYPE_COUNT; kind += stride_through_kinds()) {
    for (int round = 0; round < 6; ++round) {
      struct trial trial = kind_of_trial(kind);
      if (round == 3) trial.beta = 0;
      const int edge = 1 + (4 << random_below(&seed, 6)), padding = random_below(&seed, 3);
      trial.form = round % 3;
      int sizes[3];
      for (int count = trial.form == SINGLE ? 1 : 2 + random_below(&seed, 4); count > 0; --count) {
        for (int i = 0; i < 3 && (!trial.count || trial.form == GROUP); ++i)
          sizes[i] = random_below(&seed, edge);
        add_member(&trial, sizes[0], sizes[1], sizes[2], padding);
      }
      check(&trial);
    }
  }
}

TEST(a_zero_factor_hides_nan) {
  struct trial trial = kind_of_trial(0);
  trial.alpha = 0;
  check_batch(trial, 2, 9, 7, 5, 1);
  trial.beta = 0;
  check_batch(trial, 1, 9, 7, 5, 1);
  trial.alpha = 1;
  check_batch(trial, 1, 9, 7, 5, 1);
  check_batch(trial, 1, 9, 7, 0, 1);
}

TEST(factors_have_defaults_a_stride_may_be_0_and_offsets_may_start_at_1) {
  const double values[] = {2, 3, 5, NAN, NAN, NAN}, wanted[] = {2, 3, 5, 6, 10, 15};
  double *array = upload(values, sizeof values), found[COUNT_OF(values)];
  const c_smm_batch batch = {sizeof batch, .count = 2,     .m = 1,         .n = 1,   .k = 1,
                             .a = array,   .b = array + 1, .c = array + 3, .lda = 1, .ldb = 1,
                             .ldc = 1,     .stride_b = 1,  .stride_c = 1};
  const c_smm_member member = {1, 1, 1, 1, 1, 1, .a = 2, .b = 3, .c = 6};
  const c_smm_group group = {sizeof group, .count = 1, .members = &member, .a = array,
                             .b = array,   .c = array, .index_base = 1};
  OK(c_smm_gemm_batched(&batch, NULL));
  OK(c_smm_gemm_grouped(&group, NULL));
  OK(c_acc_copy_to_host(found, array, sizeof found, NULL));
  assert_memory_equal(found, wanted, sizeof wanted);
  OK(c_acc_memory_free(array, NULL));
}

static void check_large_products(void) {
  const bool is_gpu = selected_device().kind == C_ACC_DEVICE_GPU;
  for (int kind = 0; kind < 9 * TYPE_COUNT; kind += is_gpu ? 9 : 26) {
    check_batch(kind_of_trial(kind), 1, 270, 261, 259, kind % 2);
    check_batch(kind_of_trial(kind), 1, 20, 9, 9000, kind % 2);
    if (is_gpu) check_batch(kind_of_trial(kind), 33, 255, 250, 70, kind % 2);
    if (is_gpu) check_batch(kind_of_trial(kind), 40, 190, 130, 40, 0);
  }
}

TEST(large_products_match) { check_large_products(); }

static void restart_with_blas(const char *setting) {
  OK(c_smm_finalize());
  setenv("C_SMM_BLAS", setting, 1);
  OK(c_smm_init());
  unsetenv("C_SMM_BLAS");
}

TEST(large_products_match_without_a_vendors_blas) {
  restart_with_blas("none");
  check_large_products();
}

TEST(a_named_blas_must_load) {
  if (selected_device().language == C_ACC_LANGUAGE_OPENCL) SKIP("OpenCL uses no BLAS");
  if (strcmp(selected_device().backend, "hip_on_nvidia") == 0) SKIP("it shows cuBLAS no context");
  restart_with_blas("/absent/libblas.so");
  struct trial trial = kind_of_trial(0);
  add_member(&trial, 256, 256, 256, 0);
  prepare(&trial);
  REFUSED(submit(&trial, NULL), C_ACC_ERROR_UNAVAILABLE, "/absent/libblas.so");
  finish(&trial, NULL);
}

TEST(a_graph_repeats_a_group) {
  c_acc_stream stream = new_stream();
  c_acc_graph graph = NULL;
  struct trial trial = kind_of_trial(0);
  trial.form = GROUP;
  for (int i = 0; i < MOST_MEMBERS; ++i) add_member(&trial, 30, 70, 2 * (MOST_MEMBERS - i), 0);
  prepare(&trial);
  OK(c_acc_graph_begin(stream));
  OK(submit(&trial, stream));
  OK(c_acc_graph_end(stream, &graph));
  array_expect(&trial.arrays[C], stream);
  for (int launch = 0; launch < 3; ++launch) {
    OK(c_acc_graph_launch(graph, stream));
    multiply_plainly(&trial);
  }
  OK(c_acc_graph_destroy(graph));
  finish(&trial, stream);
}

TEST(bad_arguments_are_named_and_change_nothing) {
  struct trial good = kind_of_trial(0), bad;
  good.form = GROUP;
  for (int i = 0; i < 2; ++i) add_member(&good, 4, 5, 6, 0);
  prepare(&good);
#define REFUSED_WITH(change, cause)                                                                \
  bad = good, bad.change;                                                                          \
  REFUSED(submit(&bad, NULL), C_ACC_ERROR_ARGUMENT, cause)
  REFUSED_WITH(members[1].lda = 3, "member 1: lda is 3, but the matrix has 4 rows");
  REFUSED_WITH(members[1].k = -1, "member 1: k is -1");
  REFUSED_WITH(members[1].b = -1, "member 1: b is -1");
  REFUSED_WITH(members[1].c = 0, "the results overlap");
  REFUSED_WITH(members[1].c = 40, "bytes");
  REFUSED_WITH(members[0].ldb = INT64_MAX, "too much for 5 columns");
  REFUSED_WITH(transb = 3, "transb is 3");
  REFUSED_WITH(arrays[A].device = NULL, "a is NULL");
  good.form = BATCH;
  REFUSED_WITH(members[1].c = 0, "the results overlap");
  REFUSED_WITH(members[1].a = -1, "stride_a is -1");
  good.form = SINGLE;
  REFUSED_WITH(arrays[A] = good.arrays[C], "cannot overwrite its factors");
  finish(&good, NULL);
}

int test_products(void) {
  const struct CMUnitTest products[] = {
      INITIALISED(few_small_products_match),
      INITIALISED(products_of_any_form_and_size_match),
      INITIALISED(a_zero_factor_hides_nan),
      INITIALISED(factors_have_defaults_a_stride_may_be_0_and_offsets_may_start_at_1),
      INITIALISED(large_products_match),
      INITIALISED(large_products_match_without_a_vendors_blas),
      INITIALISED(a_named_blas_must_load),
      INITIALISED(a_graph_repeats_a_group),
      INITIALISED(bad_arguments_are_named_and_change_nothing),
  };
  return cmocka_run_group_tests(products, NULL, NULL);
}
