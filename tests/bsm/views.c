/* A client's own kernel on the blocks of a matrix. */
#include "suite.h"

/* Adds its row, its column and its row's count of blocks to the first element of each block. The
 * host runs the same text. */
#define STAMP                                                                                      \
  values[offsets[block]] += 10000 * rows[block] + 100 * columns[block] +                           \
                            (double)(starts[rows[block] + 1] - starts[rows[block]]);
#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)

static void stamp_on_host(void *data) {
  const c_bsm_view *view = data;
  const int64_t *starts = view->row_starts, *offsets = view->offsets;
  const int32_t *rows = view->rows, *columns = view->columns;
  double *values = view->values;
  for (int64_t block = 0; block < view->count; ++block) STAMP
}

static void stamp(c_bsm_view *view, c_acc_stream stream) {
  if (selected_device().language == C_ACC_LANGUAGE_HOST) {
    OK(c_acc_stream_call(stream, stamp_on_host, view, sizeof *view));
    return;
  }
  static const char text[] =
      "C_ACC_KERNEL void stamp(C_ACC_GLOBAL const long *starts, C_ACC_GLOBAL const int *rows,\n"
      "    C_ACC_GLOBAL const int *columns, C_ACC_GLOBAL const long *offsets,\n"
      "    C_ACC_GLOBAL double *values) {\n"
      "  const int block = c_acc_group_index(0);\n" EXPANDED_TEXT_OF(STAMP) "}\n";
  const c_acc_kernel_source source = {sizeof source, text, .entry = "stamp"};
  c_acc_kernel kernel = NULL;
  OK(c_acc_kernel_create(C_ACC_SELECTED, &source, &kernel));
  const c_acc_argument arguments[] = {{view->row_starts, 0},
                                      {view->rows, 0},
                                      {view->columns, 0},
                                      {view->offsets, 0},
                                      {view->values, 0}};
  const c_acc_grid grid = {{(uint32_t)view->count}, {1}};
  OK(c_acc_kernel_launch(kernel, &grid, arguments, COUNT_OF(arguments), stream));
}

TEST(a_kernel_reads_and_changes_the_blocks_of_a_product) {
  const struct sizes sizes = SIZES(5, 13, 5, 5, 13);
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, sizes, sizes, 40, 1);
  const struct product square = {&a, &a, &a, .alpha = 1, .quantum = 1};
  SCOPED struct sparse wanted = plain_multiply(&square, NULL);
  int64_t *starts = sparse_row_starts(&wanted);
  for (const struct block *at = wanted.blocks; at < wanted.blocks + wanted.count; ++at)
    wanted.values[at->offset] +=
        10000 * at->row + 100 * at->column + (double)(starts[at->row + 1] - starts[at->row]);
  free(starts);

  c_acc_stream stream = new_stream();
  c_bsm_matrix x = sparse_upload(&a, stream);
  OK(multiply_as(&square, x, x, x, NULL, stream));
  c_bsm_view view = {.size = sizeof view};
  OK(c_bsm_view_open(x, C_BSM_VIEW_WRITE, &view, stream));
  assert_true(view.count == wanted.count && view.elements == wanted.elements);
  delay(stream);
  stamp(&view, stream);
  OK(c_bsm_view_close(x, stream));
  assert_true(matrix_holds(x, &wanted, stream));
}

#define IN_VIEW(call) REFUSED(call, C_ACC_ERROR_ARGUMENT, "has an open view")

TEST(open_views_hold_the_matrix) {
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, SIZES(5, 5), SIZES(5, 5), 100, 1);
  const struct product square = {&a, &a, &a, .alpha = 1};
  c_bsm_matrix x = sparse_upload(&a, NULL), y = sparse_upload(&a, NULL);
  c_bsm_view view = {.size = sizeof view};
  OK(c_bsm_view_open(x, 0, &view, NULL));
  OK(c_bsm_view_open(x, 0, &view, NULL));
  for (int open = 2; open > 0; --open) {
    IN_VIEW(sparse_set(x, &a, NULL));
    IN_VIEW(multiply_as(&square, y, y, x, NULL, NULL));
    IN_VIEW(c_bsm_view_open(x, C_BSM_VIEW_WRITE, &view, NULL));
    IN_VIEW(c_bsm_destroy(x));
    OK(multiply_as(&square, x, x, y, NULL, NULL));
    assert_true(matrix_holds(x, &a, NULL));
    OK(c_bsm_view_close(x, NULL));
  }
  REFUSED(c_bsm_view_close(x, NULL), C_ACC_ERROR_ARGUMENT, "no open view");
  REFUSED(c_bsm_view_open(x, 2, &view, NULL), C_ACC_ERROR_ARGUMENT, "flags is 0x2");
  REFUSED(c_bsm_view_open(x, 0, NULL, NULL), C_ACC_ERROR_ARGUMENT, "view is NULL");

  OK(c_bsm_view_open(x, C_BSM_VIEW_WRITE, &view, NULL));
  IN_VIEW(c_bsm_view_open(x, 0, &view, NULL));
  IN_VIEW(c_bsm_get(x, &(c_bsm_output){.size = sizeof(c_bsm_output)}, NULL));
  IN_VIEW(multiply_as(&square, y, x, y, NULL, NULL));
  assert_int_equal(info_of(x).blocks, 4);
  OK(c_bsm_view_close(x, NULL));
  OK(c_bsm_destroy(x));
}

int test_views(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(a_kernel_reads_and_changes_the_blocks_of_a_product),
                                     WITH_BSM(open_views_hold_the_matrix)};
  return cmocka_run_group_tests_name("views", tests, NULL, NULL);
}
