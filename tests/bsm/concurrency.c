/* The same bits in every run, threads that share an operand, and the order of streams. */
#include "suite.h"

static struct sparse result_of(const struct product *product, c_bsm_matrix a, c_bsm_matrix b) {
  c_bsm_matrix c = sparse_upload(product->c, NULL);
  OK(multiply_as(product, a, b, c, NULL, NULL));
  return sparse_download(c, NULL);
}

/* The second run may use what the first has kept; the others start from new matrices. */
static void check_repeatable(struct sizes outer, struct sizes inner, int percent) {
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, outer, inner, percent, 1),
                       b = sparse_random(C_SMM_DOUBLE, inner, outer, percent, 2),
                       c = sparse_random(C_SMM_DOUBLE, outer, outer, percent, 3);
  sparse_scale(&a, 0.1);
  sparse_scale(&b, 1 / 7.0);
  const struct product product = {&a, &b, &c, .alpha = 0.3, .beta = 0.7, .eps = 0.1};
  c_bsm_matrix x = sparse_upload(&a, NULL), y = sparse_upload(&b, NULL);
  SCOPED struct sparse first = result_of(&product, x, y);
  assert_true(first.count > 0);
  for (int run = 1; run < 3 + 2 * (int)chosen_scale(); ++run) {
    SCOPED struct sparse again = result_of(&product, x, y);
    assert_true(sparse_matches(&again, &first));
    x = sparse_upload(&a, NULL), y = sparse_upload(&b, NULL);
  }
}

TEST(every_run_gives_the_same_bits) {
  const int factor = 1 << 2 * chosen_scale();
  SCOPED_SIZES const struct sizes square = sizes_repeat(SIZES(13, 5, 5), 70 * factor),
                                  long_k = sizes_repeat(SIZES(13, 5, 5), 500 * factor);
  check_repeatable(square, square, MAX(8 / factor, 2));
  check_repeatable(SIZES(13, 5), long_k, 90);
}

enum { THREADS = 4 };

struct shared {
  struct product product;
  c_bsm_matrix a, results[THREADS];
  c_acc_stream streams[THREADS];
};

static c_acc_status square_shared(int index, void *context) {
  const struct shared *shared = context;
  c_bsm_matrix a = shared->a;
  c_acc_stream stream = shared->streams[index];
  for (int i = 0; i < 2; ++i) {
    TRY(c_bsm_view_open(a, 0, &(c_bsm_view){.size = sizeof(c_bsm_view)}, stream));
    TRY(multiply_as(&shared->product, a, a, shared->results[index], NULL, stream));
    TRY(c_bsm_view_close(a, stream));
  }
  return C_ACC_SUCCESS;
}

/* The operand is new, so the threads race to find its order. Two of them share a stream. */
TEST(threads_share_an_operand) {
  SCOPED_SIZES const struct sizes sizes = sizes_repeat(SIZES(5), 70 << 2 * chosen_scale());
  SCOPED struct sparse a = sparse_band(C_SMM_DOUBLE, sizes, 2, 1);
  struct shared shared = {.product = {&a, &a, &a, .alpha = 1, .eps = 0.1},
                          .a = sparse_upload(&a, NULL)};
  OK(c_acc_stream_synchronize(NULL));
  for (int i = 0; i < THREADS; ++i) {
    shared.results[i] = new_matrix(C_SMM_DOUBLE, sizes, sizes);
    shared.streams[i] = i == 1 ? shared.streams[0] : new_stream();
  }
  in_threads(THREADS, square_shared, &shared);
  SCOPED struct sparse wanted = plain_multiply(&shared.product, NULL);
  for (int i = 0; i < THREADS; ++i)
    assert_true(matrix_holds(shared.results[i], &wanted, shared.streams[i]));
  OK(c_bsm_destroy(shared.a));
}

static c_acc_status live_alone(int index, void *context) {
  const struct sparse *blocks = context;
  const c_bsm_shape shape = {sizeof shape,    blocks->rows.count, blocks->columns.count,
                             blocks->rows.of, blocks->columns.of, .type = blocks->type};
  for (int i = 0; i < 5 + index; ++i) {
    c_bsm_matrix matrix = NULL;
    c_bsm_info info = {.size = sizeof info};
    TRY(c_bsm_create(C_ACC_SELECTED, &shape, &matrix));
    TRY(sparse_set(matrix, blocks, NULL));
    TRY(c_bsm_query(matrix, &info));
    TRY(c_bsm_destroy(matrix));
    if (info.elements != blocks->elements)
      return c_acc_error_set(C_ACC_ERROR_BACKEND, "the matrix has other blocks");
  }
  return C_ACC_SUCCESS;
}

TEST(threads_create_and_destroy_at_once) {
  SCOPED struct sparse blocks = sparse_random(C_SMM_DOUBLE, SIZES(5, 13), SIZES(5, 5), 100, 1);
  in_threads(THREADS, live_alone, &blocks);
}

TEST(calls_keep_the_order_of_their_stream) {
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, SIZES(5), SIZES(5), 100, 1);
  const struct product square = {&a, &a, &a, .alpha = 1, .quantum = 1};
  SCOPED struct sparse wanted = plain_multiply(&square, NULL);
  enum { ELEMENTS = 25, BYTES = ELEMENTS * sizeof(double) };
  double values[ELEMENTS];
  for (int i = 0; i < ELEMENTS; ++i) values[i] = creal(a.values[i]);
  void *source = upload(values, BYTES), *buffer = upload((double[ELEMENTS]){0}, BYTES);
  OK(c_acc_stream_synchronize(NULL));
  c_bsm_matrix x = new_matrix(C_SMM_DOUBLE, a.rows, a.columns);
  c_acc_stream first = new_stream(), second = new_stream();

  delay(first);
  OK(c_acc_copy_on_device(buffer, source, BYTES, first));
  const int32_t zero = 0;
  const c_bsm_input input = {sizeof input,
                             1,
                             .rows = &zero,
                             .columns = &zero,
                             .values = buffer,
                             .elements = ELEMENTS,
                             .value_memory = C_BSM_DEVICE};
  OK(c_bsm_set(x, &input, first));
  OK(c_acc_fill(buffer, 0xff, BYTES, first));
  OK(multiply_as(&square, x, x, x, NULL, first));

  c_acc_event done = new_event(0);
  OK(c_acc_event_record(done, first));
  OK(c_acc_stream_wait(second, done));
  delay(second);
  const c_bsm_output output = {sizeof output, .values = buffer, .elements = ELEMENTS,
                               .value_memory = C_BSM_DEVICE};
  OK(c_bsm_get(x, &output, second));
  /* A new matrix must not get the memory that the copy has yet to read. */
  OK(c_bsm_destroy(x));
  sparse_upload(&a, first);
  OK(c_acc_copy_to_host(values, buffer, BYTES, second));
  for (int i = 0; i < ELEMENTS; ++i) assert_true(values[i] == wanted.values[i]);
  OK(c_acc_memory_free(source, NULL));
  OK(c_acc_memory_free(buffer, NULL));
}

int test_concurrency(void) {
  const struct CMUnitTest tests[] = {
      WITH_BSM(every_run_gives_the_same_bits), WITH_BSM(threads_share_an_operand),
      WITH_BSM(threads_create_and_destroy_at_once), WITH_BSM(calls_keep_the_order_of_their_stream)};
  return cmocka_run_group_tests_name("concurrency", tests, NULL, NULL);
}
