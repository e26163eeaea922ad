/* Inits, handles, sized structs and recording streams. */
#include "suite.h"

#include <stddef.h>

/* Every call that takes a matrix and a stream must fail like this. */
static void expect_refusals(c_bsm_matrix matrix, c_acc_stream stream, c_acc_status status,
                            const char *cause) {
  REFUSED(c_bsm_set(matrix, &(c_bsm_input){.size = sizeof(c_bsm_input)}, stream), status, cause);
  REFUSED(c_bsm_get(matrix, &(c_bsm_output){.size = sizeof(c_bsm_output)}, stream), status, cause);
  REFUSED(c_bsm_view_open(matrix, 0, &(c_bsm_view){.size = sizeof(c_bsm_view)}, stream), status,
          cause);
  REFUSED(c_bsm_view_close(matrix, stream), status, cause);
  const c_bsm_product product = {sizeof product, .a = matrix, .b = matrix, .c = matrix};
  REFUSED(c_bsm_multiply(&product, NULL, stream), status, cause);
}

static c_bsm_matrix small_matrix(void) { return new_matrix(C_SMM_DOUBLE, SIZES(5), SIZES(5)); }

TEST(calls_before_init_are_errors) {
  OK(c_smm_init());
  expect_refusals(NULL, NULL, C_ACC_ERROR_LIFECYCLE, "c_bsm_init");
  REFUSED(c_bsm_create(0, NULL, NULL), C_ACC_ERROR_LIFECYCLE, "c_bsm_init");
  REFUSED(c_bsm_query(NULL, NULL), C_ACC_ERROR_LIFECYCLE, "c_bsm_init");
  REFUSED(c_bsm_destroy(NULL), C_ACC_ERROR_LIFECYCLE, "c_bsm_init");
  REFUSED(c_bsm_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
  OK(c_smm_finalize());
}

TEST(inits_are_counted_and_the_last_finalize_ends_the_matrices) {
  OK(c_bsm_init());
  OK(c_bsm_init());
  c_bsm_matrix matrix = small_matrix();
  OK(c_bsm_view_open(matrix, 0, &(c_bsm_view){.size = sizeof(c_bsm_view)}, NULL));
  OK(c_bsm_finalize());
  assert_int_equal(info_of(matrix).rows, 5);
  OK(c_bsm_finalize());
  REFUSED(c_smm_finalize(), C_ACC_ERROR_LIFECYCLE, "no init left");
  OK(c_bsm_init());
  small_matrix();
  expect_refusals(matrix, NULL, C_ACC_ERROR_HANDLE, "not a live matrix");
  OK(c_bsm_finalize());
}

static c_acc_status try_lifecycle_calls(int index, void *context) {
  (void)context;
  const c_acc_status status = index ? c_bsm_init() : c_bsm_finalize();
  if (status == C_ACC_ERROR_LIFECYCLE && strstr(c_acc_error_message(), "master"))
    return C_ACC_SUCCESS;
  return c_acc_error_set(C_ACC_ERROR_LIFECYCLE, "the call was not refused");
}

TEST(only_the_master_may_init_or_finalize) { in_threads(2, try_lifecycle_calls, NULL); }

TEST(handles_are_checked) {
  c_bsm_matrix matrix = small_matrix();
  OK(c_bsm_destroy(matrix));
  small_matrix();
  expect_refusals(matrix, NULL, C_ACC_ERROR_HANDLE, "not a live matrix");
  REFUSED(c_bsm_destroy(matrix), C_ACC_ERROR_HANDLE, "not a live matrix");
  c_acc_stream stream = new_stream();
  expect_refusals((c_bsm_matrix)stream, NULL, C_ACC_ERROR_HANDLE, "not a live matrix");
  expect_refusals(NULL, NULL, C_ACC_ERROR_HANDLE, "is NULL");
  OK(c_bsm_destroy(NULL));
  OK(c_acc_stream_destroy(stream));
  expect_refusals(small_matrix(), stream, C_ACC_ERROR_HANDLE, "stream");
}

TEST(a_new_matrix_has_its_own_sizes_and_no_blocks) {
  int32_t sizes[] = {5, 0, 13};
  c_bsm_matrix matrix =
      new_matrix(C_SMM_COMPLEX_FLOAT, (struct sizes){3, sizes}, (struct sizes){1, sizes + 2});
  sizes[2] = 1;
  const c_bsm_info info = info_of(matrix);
  assert_true(info.type == C_SMM_COMPLEX_FLOAT && info.block_rows == 3 && info.block_columns == 1);
  assert_true(info.row_sizes[2] == 13 && info.column_sizes[0] == 13);
  assert_true(info.rows == 18 && info.columns == 13 && info.blocks == 0 && info.elements == 0);
  SCOPED struct sparse found = sparse_download(matrix, new_stream());
  assert_int_equal(found.count, 0);
}

TEST(structs_may_be_shorter_or_longer) {
  SCOPED struct sparse blocks = sparse_random(C_SMM_DOUBLE, SIZES(5), SIZES(5), 100, 1);
  c_bsm_matrix x = sparse_upload(&blocks, NULL);
  const c_bsm_product shorter = {offsetof(c_bsm_product, eps), .a = x, .b = x, .c = x, .eps = -1};
  c_bsm_report report = {offsetof(c_bsm_report, computed_flops), .computed_flops = 7};
  OK(c_bsm_multiply(&shorter, &report, NULL));
  assert_true(report.flops == 250 && report.computed_flops == 7);
  c_bsm_info info = {offsetof(c_bsm_info, blocks), .blocks = 7};
  OK(c_bsm_query(x, &info));
  assert_true(info.columns == 5 && info.blocks == 7);
  REFUSED(c_bsm_query(x, &(c_bsm_info){0}), C_ACC_ERROR_ARGUMENT, "info->size is 0");

  struct {
    c_bsm_product product;
    int64_t later;
  } longer = {{sizeof longer, .a = x, .b = x, .c = x}, 0};
  OK(c_bsm_multiply(&longer.product, NULL, NULL));
  longer.later = 1;
  REFUSED(c_bsm_multiply(&longer.product, NULL, NULL), C_ACC_ERROR_UNSUPPORTED, "later release");
}

TEST(no_call_is_recorded_in_a_graph) {
  c_bsm_matrix matrix = small_matrix();
  c_acc_stream stream = new_stream();
  c_acc_graph graph = NULL;
  OK(c_acc_graph_begin(stream));
  expect_refusals(matrix, stream, C_ACC_ERROR_RECORDING, "records a graph");
  OK(c_acc_graph_end(stream, &graph));
  OK(c_acc_graph_destroy(graph));
  OK(c_bsm_set(matrix, &(c_bsm_input){.size = sizeof(c_bsm_input)}, stream));
}

int test_lifecycle(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(calls_before_init_are_errors),
      cmocka_unit_test(inits_are_counted_and_the_last_finalize_ends_the_matrices),
      WITH_BSM(only_the_master_may_init_or_finalize),
      WITH_BSM(handles_are_checked),
      WITH_BSM(a_new_matrix_has_its_own_sizes_and_no_blocks),
      WITH_BSM(structs_may_be_shorter_or_longer),
      WITH_BSM(no_call_is_recorded_in_a_graph)};
  return cmocka_run_group_tests_name("lifecycle", tests, NULL, NULL);
}
