#include "algebra_check.h"

#include "tune/base/program.h"

#include <complex.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

static inline double complex element_of(c_smm_type type, const void *values, int64_t at) {
  if (type_parts(type) == 1) return real_at(type, values, (size_t)at);
  return __builtin_complex(real_at(type, values, 2 * (size_t)at),
                           real_at(type, values, 2 * (size_t)at + 1));
}

static inline double squared(double complex value) {
  return creal(value) * creal(value) + cimag(value) * cimag(value);
}

static double tolerance_of(bool is_single) { return 16 * (is_single ? FLT_EPSILON : DBL_EPSILON); }

static int by_column(const void *one, const void *other) {
  return *(const int32_t *)one - *(const int32_t *)other;
}

/* The block's place, or -1. */
static int64_t place_of(const struct block_matrix *matrix, int32_t row, int32_t column) {
  const int64_t first = matrix->row_starts[row], count = matrix->row_starts[row + 1] - first;
  const int32_t *found =
      bsearch(&column, matrix->columns + first, (size_t)count, sizeof column, by_column);
  return found ? found - matrix->columns : -1;
}

struct mirrored_pair mirrored_pair_make(const struct block_matrix *a) {
  const int64_t parts = type_parts(a->type);
  struct block_matrix b = *a;
  b.values = allocate_array((size_t)(block_matrix_elements(a) * type_bytes(a->type)));
#pragma omp parallel for schedule(dynamic)
  for (int32_t row = 0; row < a->block_rows; ++row) {
    for (int64_t at = a->row_starts[row]; at < a->row_starts[row + 1]; ++at) {
      const int64_t m = a->row_sizes[row], n = a->column_sizes[a->columns[at]];
      const int64_t from = a->offsets[place_of(a, a->columns[at], row)], to = a->offsets[at];
      for (int64_t j = 0; j < n; ++j)
        for (int64_t i = 0; i < m; ++i)
          for (int64_t p = 0; p < parts; ++p)
            real_set(a->type, b.values, (size_t)((to + j * m + i) * parts + p),
                     real_at(a->type, a->values, (size_t)((from + i * n + j) * parts + p)));
    }
  }
  return (struct mirrored_pair){*a, b};
}

/* `found_at` is the place in `found` of A's block `at`, or -1. */
static bool block_is_right(const struct mirrored_pair *pair, struct expected_sum sum, int32_t row,
                           int64_t at, const struct block_matrix *found, int64_t found_at) {
  const struct block_matrix *a = &pair->a, *b = &pair->b;
  const int64_t start = a->offsets[at], length = a->offsets[at + 1] - start;
  if (sum.b_eps > 0 && sqrt(block_matrix_squared_norm(b, at)) < sum.b_eps) sum.beta = 0;
  double squares = 0, errors = 0, terms = 0;
  for (int64_t i = 0, diagonal = a->columns[at] == row ? 0 : -1; i < length; ++i) {
    const double complex x = sum.alpha * element_of(a->type, a->values, start + i);
    double complex y = sum.beta * element_of(a->type, b->values, start + i);
    if (i == diagonal) {
      y += sum.shift;
      diagonal += a->row_sizes[row] + 1;
    }
    squares += squared(x + y);
    terms += squared(x) + squared(y);
    if (found_at >= 0)
      errors += squared(x + y - element_of(a->type, found->values, found->offsets[found_at] + i));
  }
  const double margin = tolerance_of(sum.is_rounded || type_is_single(a->type)) * sqrt(terms);
  if (found_at < 0) return sqrt(squares) < sum.eps + margin && sum.eps > 0;
  return sqrt(squares) >= sum.eps - margin && sqrt(errors) <= margin;
}

void check_sum(const char *name, const struct mirrored_pair *pair, struct expected_sum expected,
               const struct block_matrix *found) {
  const struct block_matrix *a = &pair->a;
  int64_t wrong = 0, matched = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : wrong, matched)
  for (int32_t row = 0; row < a->block_rows; ++row) {
    for (int64_t at = a->row_starts[row]; at < a->row_starts[row + 1]; ++at) {
      const int64_t found_at = place_of(found, row, a->columns[at]);
      matched += found_at >= 0;
      wrong += !block_is_right(pair, expected, row, at, found, found_at);
    }
  }
  wrong += block_matrix_count(found) - matched;
  if (wrong) die("wrong result of %s: %lld blocks differ", name, (long long)wrong);
}

struct matrix_numbers numbers_of(const struct mirrored_pair *pair) {
  const struct block_matrix *a = &pair->a;
  double trace = 0, diagonal = 0, dot = 0, squares = 0, maximum = 0, gershgorin = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : trace, diagonal, dot, squares) reduction(max : maximum, gershgorin)
  for (int32_t row = 0; row < a->block_rows; ++row) {
    /* The blocks of a row follow each other, so they form one column-major matrix. */
    const int64_t m = a->row_sizes[row], end = a->offsets[a->row_starts[row + 1]];
    double *sums = allocate_zeroed((size_t)m, sizeof *sums), own_dot = 0, own_squares = 0;
    for (int64_t top = a->offsets[a->row_starts[row]]; top < end; top += m) {
      for (int64_t i = 0; i < m; ++i) {
        const double complex x = element_of(a->type, a->values, top + i);
        const double complex y = element_of(a->type, pair->b.values, top + i);
        const double magnitude = sqrt(squared(x));
        own_dot += creal(x) * creal(y) + cimag(x) * cimag(y);
        own_squares += squared(x);
        maximum = MAX(maximum, magnitude);
        sums[i] += magnitude;
      }
    }
    dot += own_dot;
    squares += own_squares;
    for (int64_t i = 0, start = a->offsets[place_of(a, row, row)]; i < m; ++i) {
      const double x = creal(element_of(a->type, a->values, start + i * (m + 1)));
      trace += x;
      diagonal += fabs(x);
      gershgorin = MAX(gershgorin, sums[i]);
    }
    free(sums);
  }
  return (struct matrix_numbers){trace, dot, sqrt(squares), maximum, gershgorin, diagonal};
}

void check_number(const char *name, double found, double wanted, double scale) {
  const bool has_double = selected_device(NULL).features & C_ACC_FEATURE_DOUBLE;
  if (!(fabs(found - wanted) <= (has_double ? 1e-10 : 1e-4) * scale))
    die("wrong result of %s: %.17g instead of %.17g", name, found, wanted);
}

void check_vector(const char *name, const struct block_matrix *a, const void *x, const void *y) {
  int64_t *starts = allocate_zeroed((size_t)a->block_rows + 1, sizeof *starts), wrong = 0;
  for (int32_t row = 0; row < a->block_rows; ++row)
    starts[row + 1] = starts[row] + a->row_sizes[row];
#pragma omp parallel for schedule(dynamic) reduction(+ : wrong)
  for (int32_t row = 0; row < a->block_rows; ++row) {
    const int64_t m = a->row_sizes[row];
    double complex *sums = allocate_zeroed((size_t)m, sizeof *sums);
    double terms = 0;
    for (int64_t at = a->row_starts[row]; at < a->row_starts[row + 1]; ++at) {
      for (int64_t j = 0; j < a->column_sizes[a->columns[at]]; ++j) {
        const double complex factor = element_of(a->type, x, starts[a->columns[at]] + j);
        for (int64_t i = 0; i < m; ++i) {
          const double complex term =
              factor * element_of(a->type, a->values, a->offsets[at] + j * m + i);
          sums[i] += term;
          terms += squared(term);
        }
      }
    }
    const double margin = 64 * tolerance_of(type_is_single(a->type)) * sqrt(terms);
    for (int64_t i = 0; i < m; ++i)
      wrong += !(cabs(sums[i] - element_of(a->type, y, starts[row] + i)) <= margin);
    free(sums);
  }
  free(starts);
  if (wrong) die("wrong result of %s: %lld elements differ", name, (long long)wrong);
}
