#include "product_check.h"

#include "tune/base/program.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Rows are sampled until they have cost this many flops, or are the most. */
enum { LEAST_ROWS = 3, MOST_ROWS = 64 };
#define SAMPLE_FLOPS 2e9

/* A norm this close to a threshold may fall either way: single precision is enough to compare. */
#define THRESHOLD_MARGIN 1e-5

struct entry {
  int32_t column;
  bool is_transposed;
  int64_t block; /* in the stored matrix */
  double norm;
};

/* The compressed rows of op(matrix), with the mirror images of a symmetric one's blocks. */
struct operand {
  const struct block_matrix *matrix;
  const int32_t *column_sizes;
  int64_t *starts;
  struct entry *entries;
};

struct check {
  const struct whole_product *product;
  struct operand a, b, old_c, result;
};

/* Column-major, in double precision, with all real parts before the imaginary ones. */
struct dense {
  int32_t rows, columns;
  double *reals;
};

enum fate { FATE_SKIPPED, FATE_EITHER, FATE_COUNTED };

/* One pass of a counting sort. With `entries`, starts[row + 1] moves to the row's end. */
static void list_entries(const struct block_matrix *matrix, bool is_transposed, int64_t *starts,
                         struct entry *entries) {
  for (int32_t row = 0; row < matrix->block_rows; ++row)
    for (int64_t block = matrix->row_starts[row]; block < matrix->row_starts[row + 1]; ++block) {
      const int32_t column = matrix->columns[block];
      const bool has_image = matrix->is_symmetric && row != column;
      for (int image = 0; image <= has_image; ++image) {
        const bool swaps = is_transposed != image;
        const int32_t listed_row = swaps ? column : row;
        if (entries)
          entries[starts[listed_row + 1]++] = (struct entry){swaps ? row : column, swaps, block, 0};
        else
          ++starts[listed_row + 2];
      }
    }
}

static struct operand operand_of(const struct block_matrix *matrix, bool is_transposed) {
  const int32_t rows = is_transposed ? matrix->block_columns : matrix->block_rows;
  int64_t *starts = allocate_zeroed((size_t)rows + 2, sizeof *starts);
  list_entries(matrix, is_transposed, starts, NULL);
  for (int32_t row = 0; row < rows; ++row) starts[row + 2] += starts[row + 1];
  const int64_t count = starts[rows + 1];
  struct entry *entries = allocate_zeroed((size_t)count, sizeof *entries);
  list_entries(matrix, is_transposed, starts, entries);
#pragma omp parallel for
  for (int64_t i = 0; i < count; ++i)
    entries[i].norm = sqrt(block_matrix_squared_norm(matrix, entries[i].block));
  return (struct operand){matrix, is_transposed ? matrix->row_sizes : matrix->column_sizes, starts,
                          entries};
}

static void operand_free(const struct operand *operand) {
  free(operand->starts);
  free(operand->entries);
}

static const struct entry *row_begin(const struct operand *operand, int32_t row) {
  return operand->entries + operand->starts[row];
}

static const struct entry *row_end(const struct operand *operand, int32_t row) {
  return row_begin(operand, row + 1);
}

static int compare_columns(const void *column, const void *entry) {
  return *(const int32_t *)column - ((const struct entry *)entry)->column;
}

/* NULL if the block is absent. */
static const struct entry *find(const struct operand *operand, int32_t row, int32_t column) {
  const size_t count = (size_t)(operand->starts[row + 1] - operand->starts[row]);
  return bsearch(&column, row_begin(operand, row), count, sizeof(struct entry), compare_columns);
}

static double skip_threshold(const struct check *check, int32_t row) {
  return check->product->eps / (double)MAX(1, check->a.starts[row + 1] - check->a.starts[row]);
}

static enum fate fate_of(const struct check *check, double norms, double threshold) {
  const double bound = fabs(check->product->alpha) * norms;
  if (check->product->alpha == 0 || bound < threshold * (1 - THRESHOLD_MARGIN)) return FATE_SKIPPED;
  return bound < threshold * (1 + THRESHOLD_MARGIN) ? FATE_EITHER : FATE_COUNTED;
}

/* The fate of a product for block (row, column). In a symmetric result, either row may have
 * decided it. */
static enum fate fate_in_block(const struct check *check, double norms, int32_t column,
                               double threshold) {
  const enum fate fate = fate_of(check, norms, threshold);
  if (!check->product->c.is_symmetric) return fate;
  return fate == fate_of(check, norms, skip_threshold(check, column)) ? fate : FATE_EITHER;
}

static void check_flops(const char *name, const struct check *check, uint64_t flops) {
  const struct block_matrix *c = &check->product->c;
  uint64_t least = 0, most = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : least, most)
  for (int32_t row = 0; row < c->block_rows; ++row) {
    const double threshold = skip_threshold(check, row);
    for (const struct entry *a = row_begin(&check->a, row); a < row_end(&check->a, row); ++a) {
      const uint64_t each = (uint64_t)type_flops(c->type) * (uint64_t)c->row_sizes[row] *
                            (uint64_t)check->a.column_sizes[a->column];
      const struct entry *end = row_end(&check->b, a->column);
      for (const struct entry *b = row_begin(&check->b, a->column); b < end; ++b) {
        if (c->is_symmetric && b->column < row) continue;
        const enum fate fate = fate_in_block(check, a->norm * b->norm, b->column, threshold);
        if (fate == FATE_SKIPPED) continue;
        if (check->product->keeps_pattern && !find(&check->old_c, row, b->column)) continue;
        most += each * (uint64_t)c->column_sizes[b->column];
        if (fate == FATE_COUNTED) least += each * (uint64_t)c->column_sizes[b->column];
      }
    }
  }
  if (flops < least || flops > most)
    die("wrong result on %s: it has %" PRIu64 " flops, but a plain count gives %" PRIu64, name,
        flops, flops < least ? least : most);
}

static size_t area(struct dense block) { return (size_t)block.rows * (size_t)block.columns; }

static struct dense dense_zeros(int32_t rows, int32_t columns) {
  return (struct dense){rows, columns,
                        allocate_zeroed((size_t)rows * (size_t)columns, 2 * sizeof(double))};
}

static void add_block(struct dense sum, double factor, const struct operand *operand,
                      const struct entry *entry) {
  const struct block_matrix *matrix = operand->matrix;
  const size_t parts = (size_t)type_parts(matrix->type), rows = (size_t)sum.rows,
               columns = (size_t)sum.columns, first = (size_t)matrix->offsets[entry->block];
  for (size_t part = 0; part < parts; ++part)
    for (size_t j = 0; j < columns; ++j)
      for (size_t i = 0; i < rows; ++i) {
        const size_t element = first + (entry->is_transposed ? i * columns + j : j * rows + i);
        sum.reals[part * area(sum) + j * rows + i] +=
            factor * real_at(matrix->type, matrix->values, element * parts + part);
      }
}

static void add_product(struct dense sum, struct dense a, struct dense b, size_t parts) {
  const size_t m = (size_t)a.rows, n = (size_t)b.columns, k = (size_t)b.rows;
  for (size_t a_part = 0; a_part < parts; ++a_part)
    for (size_t b_part = 0; b_part < parts; ++b_part)
      for (size_t j = 0; j < n; ++j)
        for (size_t l = 0; l < k; ++l) {
          double *to = sum.reals + (a_part ^ b_part) * area(sum) + j * m;
          const double *from = a.reals + a_part * area(a) + l * m;
          const double factor = (a_part & b_part ? -1 : 1) * b.reals[b_part * area(b) + j * k + l];
#pragma omp simd
          for (size_t i = 0; i < m; ++i) to[i] += from[i] * factor;
        }
}

static double dense_norm(struct dense block) {
  double sum = 0;
  for (size_t i = 0; i < 2 * area(block); ++i) sum += block.reals[i] * block.reals[i];
  return sqrt(sum);
}

/* A block of the result before the filter. The library's may be `tolerance` away, in norm. */
struct expectation {
  struct dense block;
  bool has_terms;
  double tolerance;
};

static struct expectation expect_block(const struct check *check, int32_t row, int32_t column) {
  const struct whole_product *product = check->product;
  const c_smm_type type = product->c.type;
  const int32_t m = product->c.row_sizes[row], n = product->c.column_sizes[column];
  struct expectation expected = {.block = dense_zeros(m, n)};
  double magnitude = 0, terms = 0;
  const struct entry *old = find(&check->old_c, row, column);
  if (product->keeps_pattern && !old) return expected;
  if (old && (product->beta != 0 || product->keeps_pattern)) {
    expected.has_terms = true;
    add_block(expected.block, product->beta, &check->old_c, old);
    magnitude = fabs(product->beta) * old->norm;
  }
  for (const struct entry *a = row_begin(&check->a, row); a < row_end(&check->a, row); ++a) {
    const struct entry *b = find(&check->b, a->column, column);
    if (!b) continue;
    const enum fate fate = fate_of(check, a->norm * b->norm, skip_threshold(check, row));
    if (fate == FATE_SKIPPED) continue;
    const int32_t k = check->a.column_sizes[a->column];
    const struct dense left = dense_zeros(m, k), right = dense_zeros(k, n);
    add_block(left, product->alpha, &check->a, a);
    add_block(right, 1, &check->b, b);
    add_product(expected.block, left, right, (size_t)type_parts(type));
    free(left.reals);
    free(right.reals);
    const double bound = fabs(product->alpha) * a->norm * b->norm;
    expected.has_terms = true;
    expected.tolerance += fate == FATE_EITHER ? bound : 0;
    magnitude += bound;
    terms += k;
  }
  const bool is_single = type_is_single(type);
  expected.tolerance += (4 + sqrt(terms)) * ((is_single ? FLT_EPSILON : DBL_EPSILON) * magnitude +
                                             (is_single ? FLT_MIN : DBL_MIN));
  return expected;
}

/* NULL if the block is right. */
static const char *find_fault(const struct check *check, int32_t row, int32_t column) {
  const struct expectation expected = expect_block(check, row, column);
  const struct entry *found = find(&check->result, row, column);
  const double eps = check->product->keeps_pattern ? 0 : check->product->eps;
  const double norm = dense_norm(expected.block);
  const double margin = expected.tolerance + eps * THRESHOLD_MARGIN;
  if (found) add_block(expected.block, -1, &check->result, found);
  const bool is_close = dense_norm(expected.block) <= expected.tolerance;
  free(expected.block.reals);
  if (!found) return expected.has_terms && (eps == 0 || norm > eps + margin) ? "is missing" : NULL;
  if (!expected.has_terms || norm < eps - margin) return "should be absent";
  return is_close ? NULL : "has wrong values";
}

static void mark_columns(const struct operand *operand, int32_t row, bool *is_marked) {
  for (const struct entry *entry = row_begin(operand, row); entry < row_end(operand, row); ++entry)
    is_marked[entry->column] = true;
}

static void check_row(const char *name, const struct check *check, int32_t row) {
  const int32_t columns = check->product->c.block_columns;
  bool *is_reached = allocate_zeroed((size_t)columns, sizeof *is_reached);
  mark_columns(&check->old_c, row, is_reached);
  mark_columns(&check->result, row, is_reached);
  for (const struct entry *a = row_begin(&check->a, row); a < row_end(&check->a, row); ++a)
    mark_columns(&check->b, a->column, is_reached);

  const char **faults = allocate_zeroed((size_t)columns, sizeof *faults);
#pragma omp parallel for schedule(dynamic, 1 + columns / 1024)
  for (int32_t column = 0; column < columns; ++column) {
    if (is_reached[column]) faults[column] = find_fault(check, row, column);
    if (faults[column] && check->product->c.is_symmetric && !find_fault(check, column, row))
      faults[column] = NULL;
  }
  for (int32_t column = 0; column < columns; ++column)
    if (faults[column])
      die("wrong result on %s: block (%d, %d) %s", name, row, column, faults[column]);
  free((void *)faults);
  free(is_reached);
}

/* Takes one row at random from each of some equal parts of the matrix. */
static void check_sample(const char *name, const struct check *check, uint64_t flops) {
  const int64_t rows = check->product->c.block_rows;
  const double affordable = SAMPLE_FLOPS / (double)MAX(flops, 1) * (double)rows;
  const int64_t parts = MIN(rows, (int64_t)fmax(LEAST_ROWS, fmin(MOST_ROWS, affordable)));
  uint64_t state = 1;
  for (int64_t part = 0; part < parts; ++part) {
    const int64_t first = rows * part / parts, end = rows * (part + 1) / parts;
    check_row(name, check,
              (int32_t)(first + (int64_t)(random_next(&state) * (double)(end - first))));
  }
}

static bool is_b_a(const struct whole_product *product) {
  return product->is_square && product->is_a_transposed == product->is_b_transposed;
}

static struct check check_begin(const struct whole_product *product,
                                const struct block_matrix *result) {
  struct check check = {.product = product,
                        .a = operand_of(&product->a, product->is_a_transposed),
                        .old_c = operand_of(&product->c, false),
                        .result = operand_of(result, false)};
  check.b =
      is_b_a(product) ? check.a : operand_of(whole_product_b(product), product->is_b_transposed);
  return check;
}

static void check_end(struct check *check) {
  operand_free(&check->a);
  if (!is_b_a(check->product)) operand_free(&check->b);
  operand_free(&check->old_c);
  operand_free(&check->result);
}

void product_check(const char *name, const struct whole_product *product,
                   const struct block_matrix *result, uint64_t flops) {
  struct check check = check_begin(product, result);
  check_flops(name, &check, flops);
  check_sample(name, &check, flops);
  check_end(&check);
}

void product_check_rows(const char *name, const struct whole_product *product,
                        const struct block_matrix *result, const bool *rows) {
  struct check check = check_begin(product, result);
  for (int32_t row = 0; row < result->block_rows; ++row)
    if (rows[row]) check_row(name, &check, row);
  check_end(&check);
}
