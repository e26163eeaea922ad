#include "sparse.h"

#include "common/shape.h"

#include <math.h>

static void *resize(void *array, int64_t count, size_t bytes_each) {
  void *resized = realloc(array, (size_t)(count + 1) * bytes_each);
  if (!resized) abort();
  return resized;
}

void *new_array(int64_t count, size_t bytes_each) {
  void *array = calloc((size_t)count + 1, bytes_each);
  if (!array) abort();
  return array;
}

struct sizes sizes_repeat(struct sizes cycle, int32_t count) {
  int32_t *sizes = new_array(count, sizeof *sizes);
  for (int32_t i = 0; i < count; ++i) sizes[i] = cycle.of[i % cycle.count];
  return (struct sizes){count, sizes};
}

void sizes_destroy(const struct sizes *sizes) { free((void *)sizes->of); }

struct sparse sparse_empty(c_smm_type type, struct sizes rows, struct sizes columns) {
  return (struct sparse){.type = type,
                         .rows = rows,
                         .columns = columns,
                         .blocks = new_array(0, sizeof(struct block)),
                         .values = new_array(0, sizeof(double complex))};
}

void sparse_destroy(struct sparse *matrix) {
  free(matrix->blocks);
  free(matrix->values);
  free(matrix->tolerances);
  *matrix = (struct sparse){0};
}

double complex *sparse_add(struct sparse *matrix, int32_t row, int32_t column) {
  const int64_t offset = matrix->elements;
  matrix->elements += (int64_t)matrix->rows.of[row] * matrix->columns.of[column];
  if (matrix->count == matrix->block_room) {
    matrix->block_room = 2 * matrix->count + 1;
    matrix->blocks = resize(matrix->blocks, matrix->block_room, sizeof *matrix->blocks);
  }
  if (matrix->elements > matrix->element_room) {
    matrix->element_room = 2 * matrix->elements;
    matrix->values = resize(matrix->values, matrix->element_room, sizeof *matrix->values);
    if (matrix->tolerances)
      matrix->tolerances = resize(matrix->tolerances, matrix->element_room, sizeof(double));
  }
  matrix->blocks[matrix->count++] = (struct block){.row = row, .column = column, .offset = offset};
  for (int64_t i = offset; i < matrix->elements; ++i) matrix->values[i] = 0;
  return matrix->values + offset;
}

int64_t block_elements(const struct sparse *matrix, int64_t block) {
  return (int64_t)matrix->rows.of[matrix->blocks[block].row] *
         matrix->columns.of[matrix->blocks[block].column];
}

/* The range of long double holds the square of any double. */
double block_norm(const struct sparse *matrix, int64_t block) {
  const double complex *values = matrix->values + matrix->blocks[block].offset;
  long double sum = 0;
  for (int64_t i = 0, count = block_elements(matrix, block); i < count; ++i) {
    const long double real = creal(values[i]), imaginary = cimag(values[i]);
    sum += real * real + imaginary * imaginary;
  }
  return (double)sqrtl(sum);
}

int64_t *sparse_row_starts(const struct sparse *matrix) {
  int64_t *starts = new_array(matrix->rows.count + 1, sizeof *starts);
  for (int64_t i = 0; i < matrix->count; ++i) ++starts[matrix->blocks[i].row + 1];
  for (int32_t row = 0; row < matrix->rows.count; ++row) starts[row + 1] += starts[row];
  return starts;
}

static int by_row_and_column(const void *one, const void *other) {
  const struct block *x = one, *y = other;
  return x->row != y->row ? x->row - y->row : x->column - y->column;
}

struct sparse sparse_apply(const struct sparse *matrix, c_bsm_operation operation) {
  const bool swaps = operation != C_BSM_NONE;
  struct sparse result = swaps ? sparse_empty(matrix->type, matrix->columns, matrix->rows)
                               : sparse_empty(matrix->type, matrix->rows, matrix->columns);
  struct block *blocks = new_array(matrix->count, sizeof *blocks);
  for (int64_t i = 0; i < matrix->count; ++i) {
    const struct block block = matrix->blocks[i];
    blocks[i] = swaps ? (struct block){block.column, block.row, block.offset, false} : block;
  }
  qsort(blocks, (size_t)matrix->count, sizeof *blocks, by_row_and_column);
  for (const struct block *block = blocks; block < blocks + matrix->count; ++block) {
    const int m = result.rows.of[block->row], n = result.columns.of[block->column];
    double complex *to = sparse_add(&result, block->row, block->column);
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < m; ++i) {
        const double complex value =
            matrix->values[block->offset + (swaps ? i * n + j : j * m + i)];
        *to++ = operation == C_BSM_CONJUGATE_TRANSPOSE ? conj(value) : value;
      }
    }
  }
  free(blocks);
  return result;
}

static double random_real(bool is_integer, uint64_t *random) {
  return is_integer ? random_below(random, 7) - 3 : random_below(random, 1 << 24) * 0x1p-23 - 1;
}

double complex random_value(c_smm_type type, bool is_integer, uint64_t *random) {
  const double real = random_real(is_integer, random);
  return type_parts(type) == 1 ? real : real + random_real(is_integer, random) * I;
}

static struct sparse with_integers(struct sparse matrix, uint64_t seed) {
  for (int64_t i = 0; i < matrix.elements; ++i)
    matrix.values[i] = random_value(matrix.type, true, &seed);
  return matrix;
}

struct sparse sparse_random(c_smm_type type, struct sizes rows, struct sizes columns, int percent,
                            uint64_t seed) {
  struct sparse matrix = sparse_empty(type, rows, columns);
  for (int32_t row = 0; row < rows.count; ++row)
    for (int32_t column = 0; column < columns.count; ++column)
      if (random_below(&seed, 100) < percent) sparse_add(&matrix, row, column);
  return with_integers(matrix, seed);
}

struct sparse sparse_band(c_smm_type type, struct sizes sizes, int reach, uint64_t seed) {
  struct sparse matrix = sparse_empty(type, sizes, sizes);
  for (int32_t row = 0; row < sizes.count; ++row)
    for (int32_t column = MAX(row - reach, 0); column <= MIN(row + reach, sizes.count - 1);
         ++column)
      sparse_add(&matrix, row, column);
  return with_integers(matrix, seed);
}

void sparse_scale(struct sparse *matrix, double factor) {
  for (int64_t i = 0; i < matrix->elements; ++i) {
    union scalar rounded;
    element_set(matrix->type, &rounded, 0, factor * matrix->values[i]);
    matrix->values[i] = element_at(matrix->type, &rounded, 0);
  }
}

void element_set(c_smm_type type, void *elements, int64_t index, double complex value) {
  const size_t parts = (size_t)type_parts(type), at = (size_t)index * parts;
  real_set(type, elements, at, creal(value));
  if (parts == 2) real_set(type, elements, at + 1, cimag(value));
}

double complex element_at(c_smm_type type, const void *elements, int64_t index) {
  const size_t parts = (size_t)type_parts(type), at = (size_t)index * parts;
  return __builtin_complex(real_at(type, elements, at),
                           parts == 2 ? real_at(type, elements, at + 1) : 0.0);
}

void *sparse_elements(const struct sparse *matrix) {
  void *elements = new_array(matrix->elements, (size_t)type_bytes(matrix->type));
  for (int64_t i = 0; i < matrix->elements; ++i)
    element_set(matrix->type, elements, i, matrix->values[i]);
  return elements;
}

c_bsm_ranks tested_ranks;

c_bsm_ranks_info tested_ranks_info(void) {
  c_bsm_ranks_info info = {.size = sizeof info, .count = 1};
  if (tested_ranks) OK(c_bsm_ranks_query(tested_ranks, &info));
  return info;
}

c_bsm_matrix taken_from(c_bsm_matrix matrix, const c_bsm_selection *selection,
                        c_acc_stream stream) {
  const c_bsm_info info = info_of(matrix);
  const c_bsm_shape shape = shape_from(&info);
  c_bsm_matrix taken = NULL;
  OK(c_bsm_create(info.device, &shape, &taken));
  OK(c_bsm_take(matrix, selection, taken, stream));
  return taken;
}

static c_bsm_matrix create(c_smm_type type, struct sizes rows, struct sizes columns,
                           c_bsm_symmetry symmetry) {
  const c_bsm_shape shape = {sizeof shape, rows.count, columns.count, rows.of,
                             columns.of,   type,       symmetry,      tested_ranks};
  c_bsm_matrix matrix = NULL;
  OK(c_bsm_create(C_ACC_SELECTED, &shape, &matrix));
  return matrix;
}

c_bsm_matrix new_matrix(c_smm_type type, struct sizes rows, struct sizes columns) {
  return create(type, rows, columns, C_BSM_GENERAL);
}

c_bsm_info info_of(c_bsm_matrix matrix) {
  c_bsm_info info = {.size = sizeof info};
  OK(c_bsm_query(matrix, &info));
  return info;
}

static c_acc_status set_all(c_bsm_matrix matrix, const struct sparse *blocks, c_acc_stream stream) {
  int64_t *row_starts = sparse_row_starts(blocks);
  int32_t *columns = new_array(blocks->count, sizeof *columns);
  for (int64_t i = 0; i < blocks->count; ++i) columns[i] = blocks->blocks[i].column;
  void *values = sparse_elements(blocks);
  const c_bsm_input input = {.size = sizeof input,
                             .count = blocks->count,
                             .row_starts = row_starts,
                             .columns = columns,
                             .values = values,
                             .elements = blocks->elements};
  const c_acc_status status = c_bsm_set(matrix, &input, stream);
  free(row_starts);
  free(columns);
  free(values);
  return status;
}

c_acc_status sparse_set(c_bsm_matrix matrix, const struct sparse *blocks, c_acc_stream stream) {
  const c_bsm_ranks_info ranks = tested_ranks_info();
  if (ranks.count == 1) return set_all(matrix, blocks, stream);
  SCOPED struct sparse own = sparse_empty(blocks->type, blocks->rows, blocks->columns);
  uint64_t random = 1;
  for (int64_t i = 0; i < blocks->count; ++i) {
    const struct block block = blocks->blocks[i];
    if (random_below(&random, ranks.count) != ranks.rank) continue;
    double complex *values = sparse_add(&own, block.row, block.column);
    for (int64_t at = 0; at < block_elements(blocks, i); ++at)
      values[at] = blocks->values[block.offset + at];
  }
  return set_all(matrix, &own, stream);
}

c_bsm_matrix sparse_upload(const struct sparse *blocks, c_acc_stream stream) {
  c_bsm_matrix matrix = create(blocks->type, blocks->rows, blocks->columns, blocks->symmetry);
  OK(sparse_set(matrix, blocks, stream));
  return matrix;
}

struct sparse sparse_download(c_bsm_matrix matrix, c_acc_stream stream) {
  const c_bsm_info whole = info_of(matrix);
  if (whole.ranks) matrix = taken_from(matrix, NULL, stream);
  const c_bsm_info info = info_of(matrix);
  assert_true(info.blocks == whole.all_blocks && info.elements == whole.all_elements);
  const c_bsm_output output = {.size = sizeof output,
                               .count = info.blocks,
                               .row_starts = new_array(info.block_rows + 1, sizeof(int64_t)),
                               .rows = new_array(info.blocks, sizeof(int32_t)),
                               .columns = new_array(info.blocks, sizeof(int32_t)),
                               .offsets = new_array(info.blocks, sizeof(int64_t)),
                               .values = new_array(info.elements, (size_t)type_bytes(info.type)),
                               .elements = info.elements};
  OK(c_bsm_get(matrix, &output, stream));
  if (whole.ranks) OK(c_bsm_destroy(matrix));
  struct sparse found = sparse_empty(info.type, (struct sizes){info.block_rows, whole.row_sizes},
                                     (struct sizes){info.block_columns, whole.column_sizes});
  found.symmetry = info.symmetry;
  for (int64_t i = 0; i < info.blocks; ++i) {
    assert_in_range(output.rows[i], 0, info.block_rows - 1);
    assert_in_range(output.columns[i], 0, info.block_columns - 1);
    assert_int_equal(output.offsets[i], found.elements);
    sparse_add(&found, output.rows[i], output.columns[i]);
  }
  assert_int_equal(info.elements, found.elements);
  for (int64_t i = 0; i < info.elements; ++i)
    found.values[i] = element_at(info.type, output.values, i);
  int64_t *row_starts = sparse_row_starts(&found);
  for (int32_t row = 0; row <= info.block_rows; ++row)
    assert_int_equal(output.row_starts[row], row_starts[row]);
  void *arrays[] = {row_starts,     output.row_starts, output.rows,
                    output.columns, output.offsets,    output.values};
  for (size_t i = 0; i < COUNT_OF(arrays); ++i) free(arrays[i]);
  return found;
}

static bool is_finite(double complex value) {
  return isfinite(creal(value)) && isfinite(cimag(value));
}

/* In complex arithmetic, whether infinite terms give an infinity or a NaN depends on the method. */
static bool is_near(c_smm_type type, double complex found, double complex wanted,
                    double tolerance) {
  if (type_parts(type) == 1 && !isfinite(creal(wanted)))
    return isnan(creal(wanted)) ? isnan(creal(found)) : creal(found) == creal(wanted);
  if (!is_finite(wanted)) return !is_finite(found);
  return fabs(creal(found - wanted)) <= tolerance && fabs(cimag(found - wanted)) <= tolerance;
}

static bool block_matches(const struct sparse *found, int64_t at, const struct sparse *wanted,
                          int64_t wanted_at, bool is_quiet) {
  const struct block block = wanted->blocks[wanted_at];
  const int m = wanted->rows.of[block.row], n = wanted->columns.of[block.column];
  for (int i = 0; i < m * n; ++i) {
    const double complex x = found->values[found->blocks[at].offset + i],
                         y = wanted->values[block.offset + i];
    const double tolerance = wanted->tolerances ? wanted->tolerances[block.offset + i] : 0;
    if (is_near(wanted->type, x, y, tolerance)) continue;
    if (is_quiet) return false;
    print_error("element (%d, %d) of the %d x %d block at (%d, %d) is %.17g%+.17gi, but should be "
                "%.17g%+.17gi within %.3g\n",
                i % m, i / m, m, n, block.row, block.column, creal(x), cimag(x), creal(y), cimag(y),
                tolerance);
    return false;
  }
  return true;
}

bool sparse_agrees_at(const struct sparse *found, const struct sparse *wanted, int32_t row,
                      int32_t column) {
  const struct block key = {.row = row, .column = column};
  const struct block *x =
      bsearch(&key, found->blocks, (size_t)found->count, sizeof key, by_row_and_column);
  const struct block *y =
      bsearch(&key, wanted->blocks, (size_t)wanted->count, sizeof key, by_row_and_column);
  if (!x || !y) return !x && (!y || y->is_optional);
  return block_matches(found, x - found->blocks, wanted, y - wanted->blocks, true);
}

static bool report_block(const struct sparse *matrix, int64_t at, const char *fault) {
  const struct block block = matrix->blocks[at];
  print_error("the %d x %d block at (%d, %d), of norm %g, is %s\n", matrix->rows.of[block.row],
              matrix->columns.of[block.column], block.row, block.column, block_norm(matrix, at),
              fault);
  return false;
}

bool sparse_matches(const struct sparse *found, const struct sparse *wanted) {
  int64_t at = 0;
  for (int64_t i = 0; i < wanted->count; ++i) {
    const int order =
        at < found->count ? by_row_and_column(&found->blocks[at], &wanted->blocks[i]) : 1;
    if (order < 0) break;
    if (order > 0 && !wanted->blocks[i].is_optional) return report_block(wanted, i, "missing");
    if (order == 0 && !block_matches(found, at++, wanted, i, false)) return false;
  }
  return at == found->count || report_block(found, at, "surplus");
}

bool matrix_holds(c_bsm_matrix matrix, const struct sparse *wanted, c_acc_stream stream) {
  struct sparse found = sparse_download(matrix, stream);
  const bool matches = sparse_matches(&found, wanted);
  sparse_destroy(&found);
  return matches;
}
