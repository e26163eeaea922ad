/* Makes each call of libc_bsm again and again, and each time fails the next call into the plugin,
 * or the next host allocation. A call that fails must say why, leave its output as it was, hold no
 * memory, and succeed when it is made again. One that survives the fault must be right. */
#include "heap.h"
#include "scene.h"
#include "tests/bsm/dense.h"
#include "tests/bsm/plain.h"

/* With more than 64 block rows, a product looks for an order. */
enum { FEW_ROWS = 9, MANY_ROWS = 65, EDGE = 5, MOST_ELEMENTS = MANY_ROWS * 5 * EDGE * EDGE };

enum { MOST_KERNELS = 64 }; /* that one call uses */

static struct controls *controls;
static struct {
  int32_t rows;
  bool has_faults;
  struct sparse a, c;
  c_bsm_matrix on_a, on_c, created, recut;
  struct product product;
  c_bsm_input input;
  c_bsm_output output;
} job;

struct operation {
  const char *name;
  c_acc_status (*call)(void);
  const struct sparse *result; /* in C */
};

static c_acc_status create(void) {
  const c_bsm_shape shape = {sizeof shape,  job.rows,      job.rows,
                             job.a.rows.of, job.a.rows.of, .type = C_SMM_DOUBLE};
  return c_bsm_create(C_ACC_SELECTED, &shape, &job.created);
}

static c_acc_status set(void) { return c_bsm_set(job.on_c, &job.input, NULL); }

static c_acc_status get(void) { return c_bsm_get(job.on_a, &job.output, NULL); }

static c_acc_status multiply(void) {
  return multiply_as(&job.product, job.on_a, job.on_a, job.on_c, NULL, NULL);
}

#define SUM_EPS 9.5

static c_acc_status add(void) {
  return c_bsm_add(&(c_bsm_sum){sizeof(c_bsm_sum), job.on_a, job.on_c, job.on_c, .eps = SUM_EPS},
                   NULL);
}

static c_acc_status copy(void) { return c_bsm_copy(job.recut, job.on_c, NULL); }

static c_acc_status shift(void) { return c_bsm_add_to_diagonal(job.on_c, &(double){2}, NULL); }

/* With the transpose, it also sorts the blocks by column. */
static c_acc_status multiply_vector(void) {
  double x[MANY_ROWS * EDGE] = {1}, y[MANY_ROWS * EDGE] = {1};
  const c_bsm_vector_product product = {sizeof product, job.on_a, C_BSM_TRANSPOSE, .count = 1,
                                        .x = x,         .y = y,   .beta = x};
  const c_acc_status status = c_bsm_multiply_vectors(&product, NULL);
  assert_true(y[0] == 1 + (status == C_ACC_SUCCESS ? job.a.values[0] : 0));
  return status;
}

static uint64_t live_allocations(void) {
  return pool_of(C_ACC_MEMORY_DEVICE).live_count + pool_of(C_ACC_MEMORY_PINNED).live_count;
}

static void expect_success(const struct operation *operation) {
  assert_true(matrix_holds(job.on_c, operation->result, NULL));
  if (operation->call == create) assert_int_equal(info_of(job.created).rows, job.rows * EDGE);
  OK(c_bsm_destroy(job.created));
  job.created = NULL;
  if (operation->call != get) return;
  for (int64_t i = 0; i < job.a.count; ++i)
    assert_int_equal(job.output.columns[i], job.a.blocks[i].column + 1);
  for (int64_t i = 0; i < job.a.elements; ++i)
    assert_true(((double *)job.output.values)[i] == job.a.values[i]);
  memset(job.output.columns, 0, (size_t)job.a.count * sizeof(int32_t));
  memset(job.output.values, 0, (size_t)job.a.elements * sizeof(double));
}

/* Setting A makes it forget its order. */
static void reset_matrices(void) {
  OK(sparse_set(job.on_a, &job.a, NULL));
  OK(sparse_set(job.on_c, &job.c, NULL));
  OK(c_acc_device_synchronize(C_ACC_SELECTED));
}

static void run_without_fault(const struct operation *operation) {
  OK(operation->call());
  expect_success(operation);
  reset_matrices();
}

enum outcome { SPARED, SURVIVED, FAILED };

/* Without a scope, the plugin fails. */
static enum outcome strike(const struct operation *operation, enum heap_scope scope, long at) {
  const uint64_t allocations = live_allocations();
  const long calls = controls->calls;
  controls->fail_at = scope ? 0 : calls + at;
  heap_watch = (struct heap_watch){scope, .fail_at = at};
  const c_acc_status status = operation->call();
  heap_watch.scope = HEAP_NONE;
  controls->fail_at = 0;
  const bool has_struck = (scope ? heap_watch.allocations : controls->calls - calls) >= at;
  if (status == C_ACC_SUCCESS) {
    expect_success(operation);
    reset_matrices();
    return has_struck ? SURVIVED : SPARED;
  }
  const char *message = c_acc_error_message();
  if (!has_struck || !strstr(message, scope ? "memory" : "injected") ||
      strncmp(message, "c_bsm_", 6) != 0 ||
      status != (scope ? C_ACC_ERROR_OUT_OF_MEMORY : C_ACC_ERROR_BACKEND))
    fail_msg("%s: fault %ld gives status %d: %s", operation->name, at, status, message);
  if (job.created || !matrix_holds(job.on_c, &job.c, NULL))
    fail_msg("%s: fault %ld changes the output", operation->name, at);
  if (live_allocations() > allocations)
    fail_msg("%s: fault %ld leaks device memory", operation->name, at);
  return FAILED;
}

/* A call that gets further than the one before may keep something, such as a kernel or an order,
 * and the next one then needs fewer steps. So the count goes back a little when objects were kept,
 * and a second sweep, in which nothing is left to keep, makes each failed call again. */
static int fail_each(const struct operation *operation, enum heap_scope scope) {
  int errors = 0;
  enum outcome outcome = scope ? SPARED : FAILED;
  for (long at = 1, steps_back = 0; outcome != SPARED; ++at) {
    const long objects = controls->live_objects;
    outcome = strike(operation, scope, at);
    /* A free that fails leaves its object too, until finalize, and would do so without end. */
    if (outcome == FAILED && controls->live_objects > objects && ++steps_back <= MOST_KERNELS)
      at = MAX(at - 4, 0);
  }
  outcome = FAILED;
  for (long at = 1; outcome != SPARED; ++at) {
    outcome = strike(operation, scope, at);
    if (outcome != FAILED) continue;
    ++errors;
    run_without_fault(operation);
  }
  print_message("%s: %d faults of the %s gave an error\n", operation->name, errors,
                scope ? "heap" : "plugin");
  return errors;
}

static void fail_each_in(const struct operation *operation) {
  if (!job.has_faults)
    run_without_fault(operation);
  else
    assert_true(fail_each(operation, HEAP_NONE) + fail_each(operation, HEAP_OURS) > 0);
}

static void fail_transfers(void) {
  static double values[MOST_ELEMENTS];
  static int32_t rows[MOST_ELEMENTS], columns[MOST_ELEMENTS];
  job.output = (c_bsm_output){sizeof job.output,  job.a.count,      .rows = rows,
                              .columns = columns, .values = values, .elements = job.a.elements,
                              .index_base = 1};
  fail_each_in(&(struct operation){"get", get, &job.c});

  OK(get());
  job.input = (c_bsm_input){sizeof job.input,   job.a.count,      .rows = rows,
                            .columns = columns, .values = values, .elements = job.a.elements,
                            .index_base = 1};
  fail_each_in(&(struct operation){"set", set, &job.a});

  SCOPED struct sparse sum = sparse_empty(C_SMM_DOUBLE, job.a.rows, job.a.columns);
  memcpy(rows, (int32_t[]){9, 2, 9}, sizeof(int32_t[3]));
  memcpy(columns, (int32_t[]){1, 7, 1}, sizeof(int32_t[3]));
  sparse_add(&sum, 1, 6);
  sparse_add(&sum, 8, 0);
  for (int i = 0; i < 3 * EDGE * EDGE; ++i)
    sum.values[(i + EDGE * EDGE) % (2 * EDGE * EDGE)] += values[i];
  job.input.count = 3;
  fail_each_in(&(struct operation){"set out of order", set, &sum});
}

static void fail_product(const char *name, struct product product) {
  job.product = product;
  SCOPED struct sparse result = plain_multiply(&product, NULL);
  fail_each_in(&(struct operation){name, multiply, &result});
}

static void fail_algebra(void) {
  SCOPED_DENSE struct dense a = dense_of(&job.a, C_BSM_NONE), c = dense_of(&job.c, C_BSM_NONE);
  dense_add(&a, 1, &c);
  SCOPED struct sparse sum = dense_stored(&a, C_SMM_DOUBLE, C_BSM_GENERAL, SUM_EPS);
  fail_each_in(&(struct operation){"add", add, &sum});

  for (int i = 0; i < c.height; ++i) DENSE_AT(&c, i, i) += 2;
  SCOPED struct sparse shifted = dense_stored(&c, C_SMM_DOUBLE, C_BSM_GENERAL, 0);
  fail_each_in(&(struct operation){"add to the diagonal", shift, &shifted});
  fail_each_in(&(struct operation){"multiply a vector", multiply_vector, &job.c});

  SCOPED_SIZES const struct sizes cuts = sizes_repeat(SIZES(2, EDGE - 2), 2 * job.rows);
  job.recut = new_matrix(C_SMM_DOUBLE, cuts, job.a.columns);
  OK(c_bsm_copy(job.on_a, job.recut, NULL));
  fail_each_in(&(struct operation){"copy to other block sizes", copy, &job.a});
}

static void run_client(bool has_faults) {
  job.has_faults = has_faults;
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(EDGE), job.rows);
  job.a = sparse_band(C_SMM_DOUBLE, sizes, 2, 1);
  job.c = sparse_band(C_SMM_DOUBLE, sizes, 0, 2);
  OK(c_bsm_init());
  controls = plugin_controls();
  controls->failure = C_ACC_ERROR_BACKEND;
  /* Each allocation then reaches the plugin. */
  OK(c_acc_pool_limit(C_ACC_SELECTED, C_ACC_MEMORY_DEVICE, 0));
  OK(c_acc_pool_limit(C_ACC_SELECTED, C_ACC_MEMORY_PINNED, 0));
  job.on_a = sparse_upload(&job.a, NULL);
  job.on_c = sparse_upload(&job.c, NULL);

  fail_each_in(&(struct operation){"create", create, &job.c});
  fail_transfers();
  fail_product("multiply", (struct product){&job.a, &job.a, &job.c, C_BSM_TRANSPOSE, .alpha = 2,
                                            .beta = 1, .eps = 300.5});
  fail_product("multiply into a pattern",
               (struct product){&job.a, &job.a, &job.c, .alpha = 1, .keeps_pattern = true});
  fail_algebra();

  OK(c_bsm_finalize());
  assert_int_equal(controls->live_objects, 0);
  sparse_destroy(&job.a);
  sparse_destroy(&job.c);
}

/* The C library and OpenMP keep some memory from their first use, and the plugin keeps each kernel.
 * So a run without faults comes before the blocks of the heap are counted. */
static void run_without_leaks(int32_t rows) {
  job.rows = rows;
  run_client(false);
  const long blocks = heap_live_blocks();
  run_client(true);
  assert_in_range(heap_live_blocks(), 0, blocks);
}

TEST(on_the_host) { run_without_leaks(MANY_ROWS); }

/* Of the plugin, for the square of a matrix. */
static long calls_to_square(c_bsm_matrix matrix, c_bsm_matrix result) {
  const long before = controls->calls;
  OK(c_bsm_multiply(&(c_bsm_product){sizeof(c_bsm_product), matrix, matrix, .c = result}, NULL,
                    NULL));
  return controls->calls - before;
}

/* Without a pool, the memory that the search for an order takes shows in the plugin's calls. */
TEST(on_the_host_the_algebra_passes_an_order_on) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(EDGE), MANY_ROWS);
  SCOPED struct sparse band = sparse_band(C_SMM_DOUBLE, sizes, 2, 1);
  OK(c_bsm_init());
  controls = plugin_controls();
  OK(c_acc_pool_limit(C_ACC_SELECTED, C_ACC_MEMORY_DEVICE, 0));
  c_bsm_matrix a = sparse_upload(&band, NULL), b = sparse_upload(&band, NULL),
               c = sparse_upload(&band, NULL);
  const long first = calls_to_square(a, c), later = calls_to_square(a, c);
  assert_true(later < first);
  OK(c_bsm_add(&(c_bsm_sum){sizeof(c_bsm_sum), b, a, .c = c}, NULL));
  OK(c_bsm_transpose(c, C_BSM_TRANSPOSE, c, NULL));
  OK(c_bsm_copy(c, b, NULL));
  assert_int_equal(calls_to_square(b, c), later);
  OK(c_bsm_finalize());
}

TEST(on_a_gpu) {
  pose_as("gfx90a");
  run_without_leaks(FEW_ROWS);
}

/* Too slow in emulation for CI. */
TEST(on_a_gpu_with_an_order) {
  pose_as("gfx90a");
  run_without_leaks(MANY_ROWS);
}

/* The argument is a pattern that chooses among the tests. */
int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  setenv("CMOCKA_TEST_ABORT", "1", 1); /* after a crash a lock may be held, and the rest hang */
  setenv("C_ACC_BACKEND", "test", 1);
  const struct CMUnitTest matrices[] = {
      cmocka_unit_test(on_the_host), cmocka_unit_test(on_the_host_the_algebra_passes_an_order_on),
      cmocka_unit_test(on_a_gpu), cmocka_unit_test(on_a_gpu_with_an_order)};
  return cmocka_run_group_tests(matrices, NULL, NULL);
}
