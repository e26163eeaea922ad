/* Builds a matrix from the client's blocks, and reads it back. */
#include "bsm/base/input_error.h"
#include "common/arithmetic.h"
#include "common/status.h"
#include "host.h"
#include "team.h"

#include <string.h>

/* The client's blocks. A key is made of the row and the column, and a value is the block's offset.
 */
struct given {
  const struct matrix *matrix;
  const c_bsm_input *input;
  struct keyed *blocks;
};

static int64_t elements_of(const struct matrix *matrix, uint64_t key) {
  const int bits = bits_for(matrix->columns.count);
  return (int64_t)matrix->rows.sizes[key_major(key, bits)] *
         matrix->columns.sizes[key_minor(key, bits)];
}

static c_acc_status check_row_starts(const struct team *team, const struct given *given) {
  const int64_t *starts = given->input->row_starts, rows = given->matrix->rows.count;
  const int64_t base = given->input->index_base, end = base + given->input->count;
  int64_t bad = INT64_MAX;
  (void)team;
#pragma omp parallel for reduction(min : bad) num_threads(team_for(team, rows))
  for (int64_t at = 0; at <= rows; ++at)
    if ((at ? starts[at] < starts[at - 1] : starts[at] != base) || starts[at] > end ||
        (at == rows && starts[at] != end))
      bad = MIN(bad, at);
  return bad > rows ? C_ACC_SUCCESS
                    : refuse_row_start(given->matrix, given->input, bad, starts[bad]);
}

/* Sets the keys, and leaves each block's row, as the client counts it, in its value. */
static c_acc_status read_indices(const struct team *team, const struct given *given) {
  const c_bsm_input *input = given->input;
  const int64_t base = input->index_base, count = input->count;
  const int64_t height = given->matrix->rows.count, width = given->matrix->columns.count;
  const bool is_triangle = matrix_is_triangle(given->matrix);
  struct keyed *blocks = given->blocks;
  if (input->row_starts) {
    TRY(check_row_starts(team, given));
#pragma omp parallel for num_threads(team_for(team, count + height))
    for (int64_t row = 0; row < height; ++row)
      for (int64_t at = input->row_starts[row]; at < input->row_starts[row + 1]; ++at)
        blocks[at - base].value = row + base;
  }
  int64_t bad = INT64_MAX;
#pragma omp parallel for reduction(min : bad) num_threads(team_for(team, count))
  for (int64_t at = 0; at < count; ++at) {
    if (!input->row_starts) blocks[at].value = input->rows[at];
    const int64_t row = blocks[at].value - base, column = input->columns[at] - base;
    if (row < 0 || row >= height || column < 0 || column >= width || (is_triangle && row > column))
      bad = MIN(bad, at);
    blocks[at].key = key_of((int32_t)row, (int32_t)column, bits_for((int32_t)width));
  }
  if (bad >= count) return C_ACC_SUCCESS;
  return refuse_block(given->matrix, input, bad, blocks[bad].value, input->columns[bad], 0);
}

/* Sets the values. `sums` has room for one more than the blocks. */
static c_acc_status read_offsets(const struct team *team, const struct given *given,
                                 int64_t *sums) {
  const c_bsm_input *input = given->input;
  const int64_t base = input->index_base, count = input->count;
  struct keyed *blocks = given->blocks;
  if (!input->offsets) {
#pragma omp parallel for num_threads(team_for(team, count))
    for (int64_t at = 0; at < count; ++at) sums[at] = elements_of(given->matrix, blocks[at].key);
    team_scan(team, sums, count);
  }
  int64_t bad = INT64_MAX;
#pragma omp parallel for reduction(min : bad) num_threads(team_for(team, count))
  for (int64_t at = 0; at < count; ++at) {
    const int64_t offset = input->offsets ? input->offsets[at] : sums[at] + base;
    if (offset < base ||
        offset - base > input->elements - elements_of(given->matrix, blocks[at].key))
      bad = MIN(bad, at);
    else
      blocks[at].value = offset - base;
  }
  if (bad >= count) return C_ACC_SUCCESS;
  return refuse_block(given->matrix, input, bad, blocks[bad].value, input->columns[bad],
                      input->offsets ? input->offsets[bad] : sums[bad] + base);
}

/* Stores the sum of the run of equal keys that begins at `first`. */
static void sum_run(const struct given *given, int64_t first, char *sum) {
  const c_smm_type type = given->matrix->type;
  const struct keyed *blocks = given->blocks;
  const char *values = given->input->values;
  const size_t elements = (size_t)elements_of(given->matrix, blocks[first].key);
  memcpy(sum, values + blocks[first].value * type_bytes(type), elements * (size_t)type_bytes(type));
  for (int64_t at = first + 1; at < given->input->count && blocks[at].key == blocks[first].key;
       ++at) {
    const char *more = values + blocks[at].value * type_bytes(type);
    for (size_t i = 0; i < elements * (size_t)type_parts(type); ++i)
      real_set(type, sum, i, real_at(type, sum, i) + real_at(type, more, i));
  }
}

/* The blocks are sorted. `offsets` has room for one more than their number. */
static c_acc_status store(const struct team *team, const struct given *given, int64_t *offsets,
                          struct storage *storage) {
  const struct matrix *matrix = given->matrix;
  const struct keyed *blocks = given->blocks;
  const int64_t count = given->input->count;
  const int bits = bits_for(matrix->columns.count), element_bytes = type_bytes(matrix->type);
  int64_t *places = NULL;
  TRY(ALLOCATE(team->call, places, count + 1));
  storage->blocks = team_number_keys(team, blocks, count, places);
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t at = 0; at < count; ++at)
    offsets[at] = (places[at + 1] - places[at]) * elements_of(matrix, blocks[at].key);
  storage->elements = team_scan(team, offsets, count);
  TRY(storage_allocate(team->call, matrix->rows.count, matrix->type, storage));

  team_find_starts(team, blocks, count, bits, places, matrix->rows.count, storage->row_starts);
#pragma omp parallel for num_threads(team_for(team, count + storage->elements))
  for (int64_t at = 0; at < count; ++at) {
    if (places[at] == places[at + 1]) continue;
    storage->rows[places[at]] = key_major(blocks[at].key, bits);
    storage->columns[places[at]] = key_minor(blocks[at].key, bits);
    storage->offsets[places[at]] = offsets[at];
    if (given->input->values)
      sum_run(given, at, (char *)storage->values + offsets[at] * element_bytes);
  }
  if (!given->input->values)
    team_copy(team, storage->values, NULL, (size_t)(storage->elements * element_bytes));
  return C_ACC_SUCCESS;
}

static c_acc_status set(const struct team *team, const struct matrix *matrix,
                        const c_bsm_input *input, struct storage *storage) {
  struct given given = {matrix, input, NULL};
  int64_t *sums = NULL;
  TRY(ALLOCATE(team->call, given.blocks, input->count));
  TRY(ALLOCATE(team->call, sums, input->count + 1));
  TRY(read_indices(team, &given));
  if (input->values) TRY(read_offsets(team, &given, sums));
  TRY(team_sort(team, &given.blocks, input->count,
                bits_for(matrix->rows.count) + bits_for(matrix->columns.count)));
  return store(team, &given, sums, storage);
}

c_acc_status host_set(struct call *call, const struct matrix *matrix, const c_bsm_input *input,
                      struct storage *storage) {
  const double largest_block = (double)matrix->rows.largest * matrix->columns.largest;
  const struct team team =
      team_begin(call, (double)input->count * (1 + largest_block) + matrix->rows.count);
  const c_acc_status status = set(&team, matrix, input, storage);
  team_end();
  return status;
}

void host_get(const struct matrix *matrix, const c_bsm_output *output) {
  const struct storage *storage = &matrix->storage;
  const int64_t height = matrix->rows.count;
  const int32_t base = (int32_t)output->index_base;
  const struct team team = team_begin(NULL, (double)(storage->blocks + storage->elements + height));
  if (output->row_starts) {
#pragma omp parallel for num_threads(team_for(&team, height))
    for (int64_t row = 0; row <= height; ++row)
      output->row_starts[row] = storage->row_starts[row] + base;
  }
#pragma omp parallel for num_threads(team_for(&team, storage->blocks))
  for (int64_t at = 0; at < storage->blocks; ++at) {
    if (output->rows) output->rows[at] = storage->rows[at] + base;
    if (output->columns) output->columns[at] = storage->columns[at] + base;
    if (output->offsets) output->offsets[at] = storage->offsets[at] + base;
  }
  if (output->values)
    team_copy(&team, output->values, storage->values,
              (size_t)(storage->elements * type_bytes(matrix->type)));
  team_end();
}
