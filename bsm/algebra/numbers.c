#include "numbers.h"

#include "bsm/ranks/collective.h"
#include "common/status.h"
#include "terms.h"

/* Enough groups to fill any device several times, and few enough for the host to add their sums. */
enum { MOST_GROUPS = 4096 };

static int64_t groups_in(c_acc_grid grid) {
  return (int64_t)grid.groups[0] * MAX(1, grid.groups[1]);
}

static size_t partial_bytes(const struct runner *runner, c_acc_grid grid) {
  return (size_t)(2 * groups_in(grid) * type_bytes(magnitude_type(runner)));
}

static c_acc_status allocate_partials(struct runner *runner, c_acc_grid grid, void **partials) {
  return call_allocate(&runner->call, C_ACC_MEMORY_DEVICE, partial_bytes(runner, grid), partials);
}

static c_acc_status total_of(struct runner *runner, c_acc_grid grid, const void *partials,
                             bool takes_maximum, c_bsm_number *total) {
  const c_smm_type type = magnitude_type(runner);
  c_bsm_number sum = {0, 0};
  TRY(runner_read(runner, partials, partial_bytes(runner, grid), &partials));
  for (size_t i = 0, count = (size_t)groups_in(grid); i < count; ++i) {
    const double real = real_at(type, partials, 2 * i);
    if (!takes_maximum)
      sum = (c_bsm_number){sum.real + real, sum.imaginary + real_at(type, partials, 2 * i + 1)};
    else if (real > sum.real || isnan(real))
      sum.real = real;
  }
  *total = sum;
  return takes_maximum ? collective_maximum(&runner->call, &total->real)
                       : collective_reduce(&runner->call, total, 2, C_BSM_SUM_DOUBLE);
}

static c_acc_status sum_diagonal(struct runner *runner, const struct matrix *matrix,
                                 const void *values, c_bsm_number *sum) {
  const struct storage *storage = &matrix->storage;
  const int threads = values ? runner_team_threads(runner, matrix) : 1;
  const c_acc_grid grid = runner_grid(runner, matrix->rows.count, threads);
  void *partials = NULL;
  TRY(allocate_partials(runner, grid, &partials));
  TRY(RUN(runner, KERNEL_SUM_DIAGONAL, grid, ARRAY(storage->row_starts), ARRAY(storage->columns),
          ARRAY(storage->offsets), ARRAY(values), ARRAY(matrix->rows.sizes_on_device),
          ARRAY(partials), INT(matrix->rows.count), INT(threads)));
  return total_of(runner, grid, partials, false, sum);
}

c_acc_status trace_of(struct runner *runner, const struct matrix *matrix, c_bsm_number *trace) {
  return sum_diagonal(runner, matrix, matrix->storage.values, trace);
}

c_acc_status diagonal_of(struct runner *runner, const struct matrix *matrix,
                         struct diagonal *diagonal) {
  c_bsm_number counts;
  TRY(sum_diagonal(runner, matrix, NULL, &counts));
  /* Each rank also misses the blocks that the others own. */
  const int64_t elsewhere = (int64_t)(call_rank_count(&runner->call) - 1) * matrix->rows.count;
  *diagonal = (struct diagonal){(int64_t)counts.real - elsewhere, counts.imaginary};
  return C_ACC_SUCCESS;
}

/* The arguments of bsm_reduce. */
struct reducing {
  enum reduction reduction;
  struct linked_blocks list;
  const void *b_values;
  int reading;
  double scale;
};

static c_acc_status reduce(struct runner *runner, const struct matrix *a,
                           const struct reducing *job, c_bsm_number *total) {
  const struct linked_blocks *list = &job->list;
  const int threads = runner_team_threads(runner, a), teams = runner->group_threads / threads;
  const uint32_t sharers = groups_per_block(runner, &a->storage);
  const int64_t span =
      MAX(1, DIVIDE_UP(list->count * sharers, (int64_t)MOST_GROUPS * teams)) * teams;
  c_acc_grid grid = group_each(DIVIDE_UP(list->count, span), runner->group_threads);
  grid.groups[1] = sharers;
  void *partials = NULL;
  TRY(allocate_partials(runner, grid, &partials));
  TRY(RUN(runner, KERNEL_REDUCE, grid, ARRAY(list->rows), ARRAY(list->columns),
          ARRAY(list->a_links), ARRAY(list->b_links), ARRAY(a->storage.values),
          ARRAY(job->b_values), ARRAY(a->rows.sizes_on_device), ARRAY(a->columns.sizes_on_device),
          ARRAY(partials), NUMBER(runner, job->scale), INT(job->reduction), INT(job->reading),
          INT(list->count), INT(span), INT(threads)));
  return total_of(runner, grid, partials, job->reduction == REDUCE_MAXIMUM, total);
}

static struct reducing over_stored_blocks(const struct matrix *matrix, enum reduction reduction) {
  return (struct reducing){reduction, list_of(&matrix->storage),
                           .reading = whole_term(matrix, C_BSM_NONE).reading, .scale = 1};
}

c_acc_status dot_of(struct runner *runner, const struct matrix *a, const struct matrix *b,
                    c_bsm_number *dot) {
  struct reducing job = over_stored_blocks(a, a == b ? REDUCE_SQUARES : REDUCE_DOT);
  if (a == b) return reduce(runner, a, &job, dot);
  const bool needs_whole = a->symmetry != b->symmetry;
  const struct term of_a = needs_whole ? whole_term(a, C_BSM_NONE) : stored_term(a);
  const struct term of_b = needs_whole ? whole_term(b, C_BSM_NONE) : stored_term(b);
  if (needs_whole) job.reading = READS_STORED;
  job.b_values = b->storage.values;
  TRY(link_blocks(runner, &of_a, &of_b, SELECT_SHARED, &job.list));
  return reduce(runner, a, &job, dot);
}

/* If the sum of squares has left the safe range, which is rare, a second pass scales them. */
static c_acc_status frobenius_norm(struct runner *runner, const struct matrix *matrix,
                                   c_bsm_number *norm) {
  const bool is_wide = magnitude_type(runner) == C_SMM_DOUBLE;
  struct reducing job = over_stored_blocks(matrix, REDUCE_SQUARES);
  TRY(reduce(runner, matrix, &job, norm));
  if (isinf(norm->real) || norm->real < (is_wide ? 0x1p-900 : 0x1p-70)) {
    const int exponent = is_wide ? 600 : 86;
    job.scale = ldexp(1, isinf(norm->real) ? -exponent : exponent);
    TRY(reduce(runner, matrix, &job, norm));
  }
  norm->real = sqrt(norm->real) / job.scale;
  return C_ACC_SUCCESS;
}

/* A thread for each row of a block, and more where that leaves each many elements. */
static int row_team_threads(const struct runner *runner, const struct matrix *matrix,
                            const struct partition *rows) {
  const int64_t wanted = MAX(rows->largest, matrix->storage.elements / MAX(1, rows->count) / 32);
  int threads = 1;
  while (threads < runner->group_threads && threads < wanted) threads *= 2;
  return threads;
}

/* With `largest`, it gives the largest sum of a row's magnitudes instead of a product. */
static c_acc_status sum_rows(struct runner *runner, const struct vector_product *product,
                             c_bsm_number *largest) {
  const struct matrix *a = product->a;
  const struct storage *storage = &a->storage;
  const bool is_transposed = product->operation != C_BSM_NONE;
  const struct partition *rows = is_transposed ? &a->columns : &a->rows;
  const int reading =
      scalar_equals(a->type, &product->alpha, 0) ? 0 : whole_term(a, product->operation).reading;
  struct buckets mirrored = {0};
  int64_t *tops = NULL, *lefts = NULL;
  void *partials = NULL;
  TRY(runner_block_starts(runner, rows, &tops));
  if (partitions_are_equal(&a->rows, &a->columns))
    lefts = tops;
  else
    TRY(runner_block_starts(runner, is_transposed ? &a->rows : &a->columns, &lefts));
  if (reading & READS_MIRRORED) TRY(runner_list_columns(runner, a, &mirrored));

  const int threads = row_team_threads(runner, a, rows);
  const int chunk = call_is_on_host(&runner->call) ? HOST_ROWS_AT_ONCE : threads;
  c_acc_grid grid = runner_grid(runner, rows->count, threads);
  grid.groups[1] = (uint32_t)DIVIDE_UP(rows->total / MAX(1, rows->count), chunk);
  if (largest) TRY(allocate_partials(runner, grid, &partials));
  TRY(RUN(runner, KERNEL_SUM_ROWS, grid, ARRAY(storage->row_starts), ARRAY(storage->rows),
          ARRAY(storage->columns), ARRAY(storage->offsets), ARRAY(storage->values),
          ARRAY(mirrored.starts), ARRAY(mirrored.items), ARRAY(tops), ARRAY(lefts),
          ARRAY(product->x), ARRAY(product->y), ARRAY(partials), FACTOR(runner, product->alpha),
          FACTOR(runner, product->beta), INT64(product->x_stride), INT64(product->y_stride),
          INT64(product->count), INT(reading), INT(rows->count), INT(rows->largest), INT(threads)));
  return largest ? total_of(runner, grid, partials, true, largest) : C_ACC_SUCCESS;
}

c_acc_status matrix_norm_of(struct runner *runner, const struct matrix *matrix,
                            c_bsm_norm_kind kind, double *norm) {
  const struct reducing elements = over_stored_blocks(matrix, REDUCE_MAXIMUM);
  const struct vector_product rows = {.a = matrix, .alpha = scalar_one(matrix->type), .count = 1};
  c_bsm_number found = {0, 0};
  if (kind == C_BSM_FROBENIUS) TRY(frobenius_norm(runner, matrix, &found));
  if (kind == C_BSM_MAXIMUM) TRY(reduce(runner, matrix, &elements, &found));
  if (kind == C_BSM_GERSHGORIN) TRY(sum_rows(runner, &rows, &found));
  *norm = found.real;
  return C_ACC_SUCCESS;
}

static size_t norm_bytes(const struct runner *runner, const struct matrix *matrix) {
  return (size_t)(matrix->storage.blocks * type_bytes(magnitude_type(runner)));
}

c_acc_status block_norms_on_device(struct runner *runner, const struct matrix *matrix,
                                   const void **norms) {
  const struct storage *storage = &matrix->storage;
  const int threads = runner_team_threads(runner, matrix);
  TRY(call_allocate(&runner->call, C_ACC_MEMORY_DEVICE, norm_bytes(runner, matrix), norms));
  return RUN(runner, KERNEL_BLOCK_NORMS, runner_grid(runner, storage->blocks, threads),
             ARRAY(storage->rows), ARRAY(storage->columns), ARRAY(storage->offsets),
             ARRAY(storage->values), ARRAY(matrix->rows.sizes_on_device),
             ARRAY(matrix->columns.sizes_on_device), ARRAY(*norms), INT(storage->blocks),
             INT(threads));
}

c_acc_status block_norms_of(struct runner *runner, const struct matrix *matrix, double *norms) {
  const void *found = NULL;
  TRY(block_norms_on_device(runner, matrix, &found));
  TRY(runner_read(runner, found, norm_bytes(runner, matrix), &found));
  for (size_t i = 0; i < (size_t)matrix->storage.blocks; ++i)
    norms[i] = real_at(magnitude_type(runner), found, i);
  return C_ACC_SUCCESS;
}

c_acc_status multiply_vectors(struct runner *runner, const struct vector_product *product) {
  return sum_rows(runner, product, NULL);
}
