#include "block_matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool fits_in_memory(double bytes) {
  return bytes <= (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

bool block_matrix_allocate_rows(struct block_matrix *matrix, c_smm_type type, int32_t block_rows,
                                int32_t block_columns) {
  *matrix =
      (struct block_matrix){.type = type, .block_rows = block_rows, .block_columns = block_columns};
  matrix->row_sizes = calloc((size_t)block_rows + 1, sizeof(int32_t));
  matrix->column_sizes = calloc((size_t)block_columns + 1, sizeof(int32_t));
  matrix->row_starts = calloc((size_t)block_rows + 1, sizeof(int64_t));
  return matrix->row_sizes && matrix->column_sizes && matrix->row_starts;
}

bool block_matrix_allocate_columns(struct block_matrix *matrix) {
  const size_t count = (size_t)block_matrix_count(matrix);
  matrix->columns = calloc(count + 1, sizeof(int32_t));
  matrix->offsets = calloc(count + 1, sizeof(int64_t));
  return matrix->columns && matrix->offsets;
}

bool block_matrix_allocate_values(struct block_matrix *matrix) {
  for (int32_t row = 0; row < matrix->block_rows; ++row)
    for (int64_t block = matrix->row_starts[row]; block < matrix->row_starts[row + 1]; ++block)
      matrix->offsets[block + 1] =
          matrix->offsets[block] +
          (int64_t)matrix->row_sizes[row] * matrix->column_sizes[matrix->columns[block]];
  const size_t bytes = (size_t)block_matrix_elements(matrix) * (size_t)type_bytes(matrix->type);
  matrix->values = fits_in_memory((double)bytes) ? malloc(bytes + 1) : NULL;
  return matrix->values;
}

static size_t first_real(const struct block_matrix *matrix, int64_t block) {
  return (size_t)matrix->offsets[block] * (size_t)type_parts(matrix->type);
}

/* The numbers are drawn twice, so that single precision rounds each only once. */
void block_matrix_fill(const struct block_matrix *matrix, int64_t block, uint64_t seed,
                       double norm) {
  const size_t first = first_real(matrix, block), end = first_real(matrix, block + 1);
  uint64_t state = seed;
  double sum = 0;
  for (size_t i = first; i < end; ++i) {
    const double value = random_next(&state) - 0.5;
    sum += value * value;
  }
  const double scale = norm / sqrt(sum);
  state = seed;
  for (size_t i = first; i < end; ++i)
    real_set(matrix->type, matrix->values, i, (random_next(&state) - 0.5) * scale);
}

static void mirror_upper_half(char *block, size_t edge, size_t element_bytes) {
  for (size_t j = 0; j < edge; ++j)
    for (size_t i = j + 1; i < edge; ++i)
      memcpy(block + (i + j * edge) * element_bytes, block + (j + i * edge) * element_bytes,
             element_bytes);
}

void block_matrix_keep_triangle(struct block_matrix *matrix) {
  const size_t element_bytes = (size_t)type_bytes(matrix->type);
  char *values = matrix->values;
  int64_t block = 0, kept = 0, elements = 0;
  for (int32_t row = 0; row < matrix->block_rows; ++row) {
    for (; block < matrix->row_starts[row + 1]; ++block) {
      const int32_t column = matrix->columns[block];
      if (column < row) continue;
      const int64_t length = matrix->offsets[block + 1] - matrix->offsets[block];
      char *to = values + (size_t)elements * element_bytes;
      memmove(to, values + (size_t)matrix->offsets[block] * element_bytes,
              (size_t)length * element_bytes);
      if (column == row) mirror_upper_half(to, (size_t)matrix->row_sizes[row], element_bytes);
      matrix->columns[kept] = column;
      matrix->offsets[kept++] = elements;
      elements += length;
    }
    matrix->row_starts[row + 1] = kept;
  }
  matrix->offsets[kept] = elements;
  matrix->is_symmetric = true;
}

double block_matrix_squared_norm(const struct block_matrix *matrix, int64_t block) {
  const size_t first = first_real(matrix, block), end = first_real(matrix, block + 1);
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = first; i < end; ++i) {
    const double value = real_at(matrix->type, matrix->values, i);
    sum += value * value;
  }
  return sum;
}

/* A fixed number of parts gives the same sum with any number of threads. */
double block_matrix_sum_of_squares(const struct block_matrix *matrix) {
  enum { PARTS = 1024 };
  const int64_t count = block_matrix_count(matrix);
  double sums[PARTS] = {0}, sum = 0;
#pragma omp parallel for
  for (int part = 0; part < PARTS; ++part)
    for (int64_t block = count * part / PARTS; block < count * (part + 1) / PARTS; ++block)
      sums[part] += block_matrix_squared_norm(matrix, block);
  for (int part = 0; part < PARTS; ++part) sum += sums[part];
  return sum;
}

void block_matrix_free(const struct block_matrix *matrix) {
  free(matrix->row_sizes);
  free(matrix->column_sizes);
  free(matrix->row_starts);
  free(matrix->columns);
  free(matrix->offsets);
  free(matrix->values);
}

void whole_product_free(const struct whole_product *product) {
  block_matrix_free(&product->a);
  block_matrix_free(&product->b);
  block_matrix_free(&product->c);
}
