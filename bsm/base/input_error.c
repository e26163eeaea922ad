#include "input_error.h"

#include "common/status.h"

#include <inttypes.h>

c_acc_status refuse_row_start(const struct matrix *matrix, const c_bsm_input *input, int64_t at,
                              int64_t start) {
  return FAIL(C_ACC_ERROR_ARGUMENT,
              "input->row_starts[%" PRId64 "] is %" PRId64
              "; the %d starts must ascend from %" PRId64 " to %" PRId64,
              at, start, matrix->rows.count + 1, input->index_base,
              input->index_base + input->count);
}

#define BLOCK "block %" PRId64 ", at row %" PRId64 " and column %" PRId64 ", "

c_acc_status refuse_block(const struct matrix *matrix, const c_bsm_input *input, int64_t at,
                          int64_t row, int64_t column, int64_t offset) {
  const int64_t base = input->index_base;
  if (row < base || row - base >= matrix->rows.count || column < base ||
      column - base >= matrix->columns.count)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                BLOCK "lies outside the matrix of %d x %d blocks, which count from %" PRId64,
                at + base, row, column, matrix->rows.count, matrix->columns.count, base);
  if (matrix_is_triangle(matrix) && row > column)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                BLOCK "lies below the diagonal; a %s matrix stores the blocks on and above it",
                at + base, row, column,
                matrix->symmetry == C_BSM_HERMITIAN ? "Hermitian" : "symmetric");
  return FAIL(C_ACC_ERROR_ARGUMENT,
              BLOCK "has %d x %d elements at offset %" PRId64 ", but input->elements is %" PRId64,
              at + base, row, column, matrix->rows.sizes[row - base],
              matrix->columns.sizes[column - base], offset, input->elements);
}
