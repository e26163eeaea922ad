/* Bad input gets an error that names the cause, and the output stays as it was. */
#include "suite.h"

#include <math.h>

/* A copy of a struct with some members changed. */
#define WITH(original, ...) (changed = (original), __VA_ARGS__, &changed)

TEST(a_bad_shape_is_named) {
  const int32_t sizes[] = {5, C_SMM_MAX_EDGE, C_SMM_MAX_EDGE + 1, -1};
  const c_bsm_shape good = {sizeof good, 2, 1, sizes, sizes, .type = C_SMM_FLOAT};
  c_bsm_shape changed;
  c_bsm_matrix matrix = NULL;
  BAD(c_bsm_create(0, WITH(good, changed.block_rows = 3), &matrix), "row_sizes[2] is 16385");
  BAD(c_bsm_create(0, WITH(good, changed.column_sizes += 3), &matrix), "column_sizes[0] is -1");
  BAD(c_bsm_create(0, WITH(good, changed.row_sizes = NULL), &matrix), "row_sizes is NULL");
  BAD(c_bsm_create(0, WITH(good, changed.block_rows = -1), &matrix), "block_rows is -1");
  BAD(c_bsm_create(0, WITH(good, changed.block_columns = C_BSM_MAX_BLOCK_ROWS + 1), &matrix),
      "block_columns is 67108865");
  BAD(c_bsm_create(0, WITH(good, changed.type = (c_smm_type)4), &matrix), "type is 4");
  BAD(c_bsm_create(0, NULL, &matrix), "c_bsm_create: shape is NULL");
  BAD(c_bsm_create(0, &good, NULL), "matrix is NULL");
  REFUSED(c_bsm_create(99, &good, &matrix), C_ACC_ERROR_UNAVAILABLE, "no device 99");
  assert_null(matrix);
  OK(c_bsm_create(0, &good, &matrix));
}

/* Three blocks of a matrix with 2 x 3 blocks of size 2 x 2. */
struct arrays {
  int64_t row_starts[3], offsets[3];
  int32_t rows[3], columns[3];
  double values[12];
};
static const struct arrays good_arrays = {{0, 2, 3}, {0, 4, 8}, {0, 0, 1}, {0, 2, 1}, {0}};

struct form {
  bool is_compressed, has_offsets;
  int64_t base, missing_elements;
};

/* From host memory and from device memory, where the check is a kernel. */
static void refuse_arrays(const struct arrays *given, struct form form, const char *cause) {
  SCOPED struct sparse old = sparse_random(C_SMM_DOUBLE, SIZES(2, 2), SIZES(2, 2, 2), 70, 1);
  c_bsm_matrix matrix = sparse_upload(&old, NULL);
  struct arrays *on_device = upload(given, sizeof *given);
  for (c_bsm_memory memory = C_BSM_HOST; memory <= C_BSM_DEVICE; ++memory) {
    const struct arrays *arrays = memory == C_BSM_HOST ? given : on_device;
    const c_bsm_input input = {sizeof input,
                               3,
                               form.is_compressed ? arrays->row_starts : NULL,
                               form.is_compressed ? NULL : arrays->rows,
                               arrays->columns,
                               form.has_offsets ? arrays->offsets : NULL,
                               arrays->values,
                               12 - form.missing_elements,
                               memory,
                               memory,
                               form.base};
    BAD(c_bsm_set(matrix, &input, NULL), cause);
    assert_true(matrix_holds(matrix, &old, NULL));
  }
  OK(c_acc_memory_free(on_device, NULL));
}

TEST(the_first_bad_block_is_named) {
  const struct form coordinates = {0}, compressed = {.is_compressed = true},
                    with_offsets = {.has_offsets = true};
  struct arrays changed;
  refuse_arrays(WITH(good_arrays, changed.columns[1] = 3, changed.columns[2] = 9), compressed,
                "block 1, at row 0 and column 3, lies outside the matrix of 2 x 3 blocks");
  refuse_arrays(WITH(good_arrays, changed.columns[2] = INT32_MIN), coordinates,
                "block 2, at row 1 and column -2147483648, lies outside");
  refuse_arrays(WITH(good_arrays, changed.rows[0] = INT32_MAX), coordinates,
                "block 0, at row 2147483647 and column 0, lies outside");
  refuse_arrays(WITH(good_arrays, changed.rows[2] = -1), coordinates, "block 2, at row -1");
  refuse_arrays(&good_arrays, (struct form){.base = 1}, "block 1, at row 0 and column 0, lies");
  refuse_arrays(&good_arrays, (struct form){.missing_elements = 1},
                "block 2, at row 1 and column 1, has 2 x 2 elements at offset 8");
  refuse_arrays(WITH(good_arrays, changed.offsets[1] = 9), with_offsets, "block 1, at row 0");
  refuse_arrays(WITH(good_arrays, changed.offsets[0] = -1), with_offsets, "at offset -1");
  refuse_arrays(WITH(good_arrays, changed.offsets[2] = INT64_MAX), with_offsets, "block 2, at");
}

TEST(what_breaks_a_symmetry_is_named) {
  const struct sizes sizes = SIZES(2, 3);
  SCOPED struct sparse full = sparse_random(C_SMM_COMPLEX_DOUBLE, sizes, sizes, 100, 1),
                       old = sparse_unfold(&full);
  sparse_keep_triangle(&old, C_BSM_HERMITIAN);
  c_bsm_matrix matrix = sparse_upload(&old, NULL);
  BAD(sparse_set(matrix, &full, NULL),
      "block 2, at row 1 and column 0, lies below the diagonal; a Hermitian matrix stores");
  const struct product product = {&old, &old, &old, .alpha = 1, .beta = I};
  BAD(multiply_as(&product, matrix, matrix, matrix, NULL, NULL), "beta must be real");
  assert_true(matrix_holds(matrix, &old, NULL));
}

TEST(a_bad_row_start_is_named) {
  const struct form compressed = {.is_compressed = true};
  struct arrays changed;
  refuse_arrays(WITH(good_arrays, changed.row_starts[0] = 1), compressed, "row_starts[0] is 1");
  refuse_arrays(WITH(good_arrays, changed.row_starts[1] = -5), compressed, "row_starts[1] is -5");
  refuse_arrays(WITH(good_arrays, changed.row_starts[1] = INT64_MAX), compressed, "row_starts[");
  refuse_arrays(WITH(good_arrays, changed.row_starts[2] = 2), compressed, "row_starts[2] is 2");
  refuse_arrays(WITH(good_arrays, changed.row_starts[2] = 4), compressed, "row_starts[2] is 4");
}

TEST(a_bad_member_of_an_input_or_an_output_is_named) {
  SCOPED struct sparse old = sparse_random(C_SMM_DOUBLE, SIZES(2, 2), SIZES(2, 2, 2), 100, 1);
  c_bsm_matrix matrix = sparse_upload(&old, NULL);
  struct arrays arrays = good_arrays;
  void *small = new_memory(C_ACC_MEMORY_DEVICE, 8);
  const c_bsm_input input = {
      sizeof input,  3, .rows = arrays.rows, .columns = arrays.columns, .values = arrays.values,
      .elements = 12};
  c_bsm_input changed;
#define SET(...) c_bsm_set(matrix, WITH(input, __VA_ARGS__), NULL)
  BAD(SET(changed.count = -1), "c_bsm_set: input->count is -1");
  BAD(SET(changed.count = C_BSM_MAX_BLOCKS + 1), "input->count is 2000000001");
  BAD(SET(changed.elements = -1), "input->elements is -1");
  BAD(SET(changed.rows = NULL), "either input->row_starts or input->rows");
  BAD(SET(changed.row_starts = arrays.row_starts), "either input->row_starts or input->rows");
  BAD(SET(changed.columns = NULL), "input->columns is NULL");
  BAD(SET(changed.index_base = 2), "input->index_base is 2");
  BAD(SET(changed.index_memory = (c_bsm_memory)3), "input->index_memory is 3");
  BAD(SET(changed.value_memory = C_BSM_DEVICE, changed.values = small),
      "input->values has 8 bytes");
  BAD(c_bsm_set(matrix, NULL, NULL), "input is NULL");
  OK(c_acc_memory_free(small, NULL));
  assert_true(matrix_holds(matrix, &old, NULL));

  c_bsm_output output = {sizeof output, 3, .columns = arrays.columns};
  BAD(c_bsm_get(matrix, &output, NULL), "output->count is 3, but the matrix has 6 blocks");
  output = (c_bsm_output){sizeof output, .values = arrays.values, .elements = 12};
  BAD(c_bsm_get(matrix, &output, NULL), "output->elements is 12, but the matrix has 24");
  assert_memory_equal(&arrays, &good_arrays, sizeof arrays);
}

TEST(a_bad_product_names_the_first_difference) {
  const struct sizes sizes = SIZES(5, 13, 5), swapped = SIZES(5, 5, 13), fewer = SIZES(5, 13);
  SCOPED struct sparse old = sparse_random(C_SMM_DOUBLE, sizes, sizes, 70, 1);
  c_bsm_matrix x = sparse_upload(&old, NULL), odd = new_matrix(C_SMM_DOUBLE, sizes, swapped);
  const c_bsm_product good = {sizeof good, .a = x, .b = x, .c = x};
  c_bsm_product changed;
#define MULTIPLY(...) c_bsm_multiply(WITH(good, __VA_ARGS__), NULL, NULL)
  BAD(MULTIPLY(changed.a = odd),
      "block 1 has size 5 in the columns of op(A), but size 13 in the rows of op(B)");
  BAD(MULTIPLY(changed.a = odd, changed.a_operation = C_BSM_TRANSPOSE),
      "block 1 has size 5 in the rows of op(A), but size 13 in the rows of C");
  BAD(MULTIPLY(changed.b = odd), "size 5 in the columns of op(B), but size 13 in the columns of C");
  BAD(MULTIPLY(changed.b = new_matrix(C_SMM_DOUBLE, fewer, sizes)),
      "the columns of op(A) have 3 blocks, but the rows of op(B) have 2");
  BAD(MULTIPLY(changed.b = new_matrix(C_SMM_FLOAT, sizes, sizes)), "A is double, B is float");
  BAD(MULTIPLY(changed.b_operation = (c_bsm_operation)3), "product->b_operation is 3");
  BAD(MULTIPLY(changed.eps = -1), "product->eps is -1");
  BAD(MULTIPLY(changed.eps = NAN), "product->eps is nan");
  BAD(MULTIPLY(changed.eps = INFINITY), "product->eps is inf");
  BAD(MULTIPLY(changed.flags = 4), "product->flags");
  REFUSED(MULTIPLY(changed.b = NULL), C_ACC_ERROR_HANDLE, "c_bsm_multiply: product->b is NULL");
  BAD(c_bsm_multiply(NULL, NULL, NULL), "product is NULL");
  BAD(c_bsm_multiply(&good, &(c_bsm_report){0}, NULL), "report->size is 0");
  assert_true(matrix_holds(x, &old, NULL));
}

TEST(a_matrix_of_another_device_is_named) {
  if (device_count() < 2) SKIP("there is one device");
  SCOPED struct sparse blocks = sparse_random(C_SMM_DOUBLE, SIZES(5, 5), SIZES(5, 5), 100, 1);
  OK(c_acc_device_select(1));
  c_bsm_matrix there = sparse_upload(&blocks, NULL);
  c_acc_stream its_stream = new_stream();
  OK(c_acc_device_select(0));
  c_bsm_matrix here = sparse_upload(&blocks, NULL);
  const struct product square = {&blocks, &blocks, &blocks, .alpha = 1};
  BAD(multiply_as(&square, here, there, here, NULL, NULL),
      "product->b is on device 1, but the stream is of device 0");
  BAD(sparse_set(here, &blocks, its_stream), "matrix is on device 0");
  assert_true(matrix_holds(here, &blocks, NULL));

  SCOPED struct sparse wanted = plain_multiply(&square, NULL);
  OK(multiply_as(&square, there, there, there, NULL, its_stream));
  assert_int_equal(info_of(there).device, 1);
  assert_true(matrix_holds(there, &wanted, its_stream));
}

TEST(a_result_larger_than_the_device_says_what_it_needs) {
  enum { MIB = 1 << 20, MOST_MIB = 1024, LEFT_MIB = 3 };
  if (selected_device().memory_bytes >= (uint64_t)MOST_MIB * MIB)
    SKIP("the device is too large to be filled");
  SCOPED_SIZES const struct sizes outer = sizes_repeat(SIZES(23), 36); /* for a C of 5.2 MiB */
  SCOPED struct sparse a = sparse_random(C_SMM_DOUBLE, outer, SIZES(23), 100, 1),
                       old = sparse_band(C_SMM_DOUBLE, outer, 0, 2);
  c_bsm_matrix x = sparse_upload(&a, NULL), c = sparse_upload(&old, NULL);
  void *ballast[MOST_MIB];
  int count = 0;
  while (c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, MIB, NULL, &ballast[count]) == C_ACC_SUCCESS)
    ++count;
  for (int i = 0; i < LEFT_MIB; ++i) OK(c_acc_memory_free(ballast[--count], NULL));
  const struct product product = {&a, &a, &old, .b_operation = C_BSM_TRANSPOSE, .alpha = 1};
  REFUSED(multiply_as(&product, x, x, c, NULL, NULL), C_ACC_ERROR_OUT_OF_MEMORY, " bytes");
  assert_true(matrix_holds(x, &a, NULL) && matrix_holds(c, &old, NULL));
  while (count) OK(c_acc_memory_free(ballast[--count], NULL));
  SCOPED struct sparse wanted = plain_multiply(&product, NULL);
  OK(multiply_as(&product, x, x, c, NULL, NULL));
  assert_true(matrix_holds(c, &wanted, NULL));
}

int test_refusals(void) {
  const struct CMUnitTest tests[] = {WITH_BSM(a_bad_shape_is_named),
                                     WITH_BSM(the_first_bad_block_is_named),
                                     WITH_BSM(what_breaks_a_symmetry_is_named),
                                     WITH_BSM(a_bad_row_start_is_named),
                                     WITH_BSM(a_bad_member_of_an_input_or_an_output_is_named),
                                     WITH_BSM(a_bad_product_names_the_first_difference),
                                     WITH_BSM(a_matrix_of_another_device_is_named),
                                     WITH_BSM(a_result_larger_than_the_device_says_what_it_needs)};
  return cmocka_run_group_tests_name("refusals", tests, NULL, NULL);
}
