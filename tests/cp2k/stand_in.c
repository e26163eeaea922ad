#undef NDEBUG
#include "stand_in.h"

#include <assert.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { SHARD_ROWS = 2, SHARD_COLUMNS = 3, COMMUNICATOR = 91 };

struct dbm_distribution {
  union {
    int ints[40];
    const int *pointers[20];
  } theirs; /* what libc_acc_dbm reads */
  int references, lengths[2];
  int *coordinates[2];
};

struct dbm_matrix {
  struct dbm_distribution *distribution;
  int rows, columns;
  int *row_sizes, *column_sizes;
  double **blocks; /* one for each place, row by row; NULL if it is absent */
};

struct dbm_iterator {
  const struct dbm_matrix *matrix;
  int place;
};

static void *copy_of(const void *data, size_t bytes) {
  void *copy = calloc(bytes + 1, 1);
  assert(copy);
  return data ? memcpy(copy, data, bytes) : copy;
}

/* The offsets count ints, and were taken from CP2K 2026.1 on a 64-bit machine. */
static void lay_out(struct dbm_distribution *distribution) {
  const char *layout = getenv("STAND_IN_LAYOUT");
  const int wide = layout && strcmp(layout, "wide") == 0;
  int at = layout && strcmp(layout, "unknown") == 0 ? 4 : 2, *ints = distribution->theirs.ints;
  for (int axis = 0; axis < 2; ++axis, at += 12 + 2 * wide) {
    ints[at] = distribution->lengths[axis];
    distribution->theirs.pointers[at / 2 + 1] = distribution->coordinates[axis];
    ints[at + 9 + wide] = 1; /* ranks */
    ints[at + 11 + wide] = axis ? SHARD_COLUMNS : SHARD_ROWS;
  }
  ints[at] = COMMUNICATOR;
  ints[at + 1 + wide] = 1;
}

void dbm_distribution_new(struct dbm_distribution **distribution, int communicator, int block_rows,
                          int block_columns, const int *row_coordinates,
                          const int *column_coordinates) {
  (void)communicator;
  const struct dbm_distribution made = {
      .references = 1,
      .lengths = {block_rows, block_columns},
      .coordinates = {copy_of(row_coordinates, (size_t)block_rows * sizeof(int)),
                      copy_of(column_coordinates, (size_t)block_columns * sizeof(int))}};
  *distribution = copy_of(&made, sizeof made);
  lay_out(*distribution);
}

void dbm_distribution_release(const struct dbm_distribution *distribution) {
  struct dbm_distribution *owned = (struct dbm_distribution *)distribution;
  if (--owned->references) return;
  free(owned->coordinates[0]);
  free(owned->coordinates[1]);
  free(owned);
}

void dbm_distribution_row_dist(const struct dbm_distribution *distribution, int *count,
                               const int **coordinates) {
  *count = distribution->lengths[0];
  *coordinates = distribution->coordinates[0];
}

void dbm_distribution_col_dist(const struct dbm_distribution *distribution, int *count,
                               const int **coordinates) {
  *count = distribution->lengths[1];
  *coordinates = distribution->coordinates[1];
}

C_ACC_API int cp_mpi_comm_c2f(intptr_t communicator) {
  assert(communicator == COMMUNICATOR);
  return 0;
}

void dbm_create(struct dbm_matrix **matrix, const struct dbm_distribution *distribution,
                const char *name, int block_rows, int block_columns, const int *row_sizes,
                const int *column_sizes) {
  assert(!*matrix && name && !omp_in_parallel());
  const struct dbm_matrix made = {
      (struct dbm_distribution *)distribution,
      block_rows,
      block_columns,
      copy_of(row_sizes, (size_t)block_rows * sizeof(int)),
      copy_of(column_sizes, (size_t)block_columns * sizeof(int)),
      copy_of(NULL, (size_t)block_rows * (size_t)block_columns * sizeof(double *))};
  ++made.distribution->references;
  *matrix = copy_of(&made, sizeof made);
}

static int places_of(const struct dbm_matrix *matrix) { return matrix->rows * matrix->columns; }

static int elements_at(const struct dbm_matrix *matrix, int place) {
  return matrix->row_sizes[place / matrix->columns] * matrix->column_sizes[place % matrix->columns];
}

static void drop(struct dbm_matrix *matrix, int place) {
  free(matrix->blocks[place]);
  matrix->blocks[place] = NULL;
}

/* Creates a block of zeros if there is none. */
static double *block_at(struct dbm_matrix *matrix, int place) {
  if (!matrix->blocks[place])
    matrix->blocks[place] = copy_of(NULL, (size_t)elements_at(matrix, place) * sizeof(double));
  return matrix->blocks[place];
}

void dbm_clear(struct dbm_matrix *matrix) {
  assert(!omp_in_parallel());
  for (int place = 0; place < places_of(matrix); ++place) drop(matrix, place);
}

void dbm_release(struct dbm_matrix *matrix) {
  dbm_clear(matrix);
  dbm_distribution_release(matrix->distribution);
  free(matrix->row_sizes);
  free(matrix->column_sizes);
  free(matrix->blocks);
  free(matrix);
}

void dbm_put_block(struct dbm_matrix *matrix, int row, int column, bool adds,
                   const double *values) {
  assert(!adds);
  const int place = row * matrix->columns + column;
  memcpy(block_at(matrix, place), values, (size_t)elements_at(matrix, place) * sizeof(double));
}

void dbm_copy(struct dbm_matrix *to, const struct dbm_matrix *from) {
  assert(to->distribution == from->distribution);
  dbm_clear(to);
  for (int place = 0; place < places_of(to); ++place)
    if (from->blocks[place])
      dbm_put_block(to, place / to->columns, place % to->columns, false, from->blocks[place]);
}

void dbm_reserve_blocks(struct dbm_matrix *matrix, int count, const int *rows, const int *columns) {
  assert(omp_get_num_threads() == omp_get_max_threads());
  for (int i = 0; i < count; ++i) block_at(matrix, rows[i] * matrix->columns + columns[i]);
#pragma omp barrier
}

void dbm_get_block_p(struct dbm_matrix *matrix, int row, int column, double **values, int *row_size,
                     int *column_size) {
  assert(row >= 0 && row < matrix->rows && column >= 0 && column < matrix->columns);
  *values = matrix->blocks[row * matrix->columns + column];
  *row_size = matrix->row_sizes[row];
  *column_size = matrix->column_sizes[column];
}

/* The threads take turns, from the last place to the first, so that no order can be relied on. */
void dbm_iterator_start(struct dbm_iterator **iterator, const struct dbm_matrix *matrix) {
  assert(!*iterator && omp_get_num_threads() == omp_get_max_threads());
  const struct dbm_iterator made = {matrix, places_of(matrix) - 1 - omp_get_thread_num()};
  *iterator = copy_of(&made, sizeof made);
}

int dbm_iterator_num_blocks(const struct dbm_iterator *iterator) {
  int count = 0;
  for (int place = iterator->place; place >= 0; place -= omp_get_num_threads())
    count += iterator->matrix->blocks[place] != NULL;
  return count;
}

void dbm_iterator_next_block(struct dbm_iterator *iterator, int *row, int *column, double **values,
                             int *row_size, int *column_size) {
  for (*values = NULL; !*values; iterator->place -= omp_get_num_threads()) {
    *row = iterator->place / iterator->matrix->columns;
    *column = iterator->place % iterator->matrix->columns;
    dbm_get_block_p((struct dbm_matrix *)iterator->matrix, *row, *column, values, row_size,
                    column_size);
  }
}

void dbm_iterator_stop(struct dbm_iterator *iterator) { free(iterator); }

int dbm_get_num_blocks(const struct dbm_matrix *matrix) {
  int count = 0;
  for (int place = 0; place < places_of(matrix); ++place) count += matrix->blocks[place] != NULL;
  return count;
}

void dbm_get_row_sizes(const struct dbm_matrix *matrix, int *count, const int **sizes) {
  *count = matrix->rows;
  *sizes = matrix->row_sizes;
}

void dbm_get_col_sizes(const struct dbm_matrix *matrix, int *count, const int **sizes) {
  *count = matrix->columns;
  *sizes = matrix->column_sizes;
}

int dbm_get_stored_coordinates(const struct dbm_matrix *matrix, int row, int column) {
  (void)matrix, (void)row, (void)column;
  return 0;
}

const struct dbm_distribution *dbm_get_distribution(const struct dbm_matrix *matrix) {
  return matrix->distribution;
}

static double norm_at(const struct dbm_matrix *matrix, int place) {
  double squares = 0;
  for (int i = 0; i < elements_at(matrix, place); ++i)
    squares += matrix->blocks[place][i] * matrix->blocks[place][i];
  return sqrt(squares);
}

/* A block of op(matrix). Its element (i, j) is values[i * down + j * across]. */
struct factor {
  const double *values;
  int columns, down, across;
  double norm;
};

static struct factor factor_at(const struct dbm_matrix *matrix, bool is_transposed, int i, int j) {
  const int row = is_transposed ? j : i, column = is_transposed ? i : j;
  const int place = row * matrix->columns + column, height = matrix->row_sizes[row];
  if (!matrix->blocks[place]) return (struct factor){0};
  return (struct factor){
      matrix->blocks[place], is_transposed ? height : matrix->column_sizes[column],
      is_transposed ? height : 1, is_transposed ? 1 : height, norm_at(matrix, place)};
}

static int64_t add_product(double alpha, struct factor a, struct factor b, int rows, double *c) {
  for (int j = 0; j < b.columns; ++j)
    for (int k = 0; k < a.columns; ++k)
      for (int i = 0; i < rows; ++i)
        c[i + j * rows] +=
            alpha * a.values[i * a.down + k * a.across] * b.values[k * b.down + j * b.across];
  return 2 * (int64_t)rows * b.columns * a.columns;
}

void stand_in_multiply(bool is_a_transposed, bool is_b_transposed, double alpha,
                       const struct dbm_matrix *a, const struct dbm_matrix *b, double beta,
                       struct dbm_matrix *c, bool retains_sparsity, double eps, int64_t *flops) {
  for (int place = 0; place < places_of(c); ++place)
    for (int i = 0; c->blocks[place] && i < elements_at(c, place); ++i)
      c->blocks[place][i] = beta == 0 ? 0 : beta * c->blocks[place][i];
  const int inner = is_a_transposed ? a->rows : a->columns;
  int64_t counted = 0;
  for (int i = 0; i < c->rows; ++i) {
    int in_row = 0;
    for (int k = 0; k < inner; ++k) in_row += factor_at(a, is_a_transposed, i, k).values != NULL;
    for (int k = 0; k < inner; ++k) {
      const struct factor left = factor_at(a, is_a_transposed, i, k);
      for (int j = 0; left.values && j < c->columns; ++j) {
        const struct factor right = factor_at(b, is_b_transposed, k, j);
        const int place = i * c->columns + j;
        if (!right.values || (retains_sparsity && !c->blocks[place]) ||
            fabs(alpha) * left.norm * right.norm < fabs(eps) / in_row)
          continue;
        counted += add_product(alpha, left, right, c->row_sizes[i], block_at(c, place));
      }
    }
  }
  for (int place = 0; place < places_of(c); ++place)
    if (c->blocks[place] && elements_at(c, place) && norm_at(c, place) < fabs(eps)) drop(c, place);
  if (flops) *flops = counted;
}

static int calls;

int stand_in_calls(void) { return calls; }

void dbm_multiply(bool is_a_transposed, bool is_b_transposed, double alpha,
                  const struct dbm_matrix *a, const struct dbm_matrix *b, double beta,
                  struct dbm_matrix *c, bool retains_sparsity, double eps, int64_t *flops) {
  ++calls;
  /* With STAND_IN_ERRS it is wrong, for the test of the check. */
  stand_in_multiply(is_a_transposed, is_b_transposed, getenv("STAND_IN_ERRS") ? 2 * alpha : alpha,
                    a, b, beta, c, retains_sparsity, eps, flops);
}
