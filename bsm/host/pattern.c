#include "pattern.h"

#include "common/status.h"

c_acc_status host_assemble_pattern(const struct team *team, const struct matrix *shape,
                                   const int32_t *rows, const int32_t *columns, int64_t count,
                                   struct storage *storage, int32_t **places) {
  const int32_t height = shape->rows.count;
  const int bits = bits_for(shape->columns.count);
  struct keyed *items = NULL;
  int64_t *numbers = NULL, *offsets = NULL;
  *storage = (struct storage){0};
  TRY(ALLOCATE(team->call, items, count));
  TRY(ALLOCATE(team->call, numbers, count + 1));
  TRY(ALLOCATE(team->call, offsets, count + 1));
  TRY(ALLOCATE(team->call, *places, count));
  TRY(ALLOCATE(team->call, storage->row_starts, height + 1));
  int64_t kept = 0; /* the others are sorted behind the last row */
#pragma omp parallel for reduction(+ : kept) num_threads(team_for(team, count))
  for (int64_t at = 0; at < count; ++at) {
    items[at] = (struct keyed){key_of(rows[at] < 0 ? height : rows[at], columns[at], bits), at};
    kept += rows[at] >= 0;
  }
  TRY(team_sort(team, &items, count, bits_for(height + 1) + bits));
  storage->blocks = team_number_keys(team, items, kept, numbers);
  team_find_starts(team, items, kept, bits, numbers, height, storage->row_starts);
#pragma omp parallel for num_threads(team_for(team, kept))
  for (int64_t at = 0; at < kept; ++at)
    offsets[at] = (numbers[at + 1] - numbers[at]) *
                  shape->rows.sizes[key_major(items[at].key, bits)] *
                  shape->columns.sizes[key_minor(items[at].key, bits)];
  storage->elements = team_scan(team, offsets, kept);
  TRY(storage_allocate(team->call, height, shape->type, storage));
#pragma omp parallel for num_threads(team_for(team, kept))
  for (int64_t at = 0; at < kept; ++at) {
    const int64_t place = numbers[at + 1] - 1;
    (*places)[items[at].value] = (int32_t)place;
    if (place < numbers[at]) continue; /* it was listed before */
    storage->rows[place] = key_major(items[at].key, bits);
    storage->columns[place] = key_minor(items[at].key, bits);
    storage->offsets[place] = offsets[at];
  }
  return C_ACC_SUCCESS;
}

c_acc_status host_list_columns(const struct team *team, const struct matrix *matrix,
                               int64_t **starts, int32_t **places) {
  const int64_t count = matrix->storage.blocks;
  struct keyed *items = NULL;
  TRY(ALLOCATE(team->call, items, count));
  TRY(ALLOCATE(team->call, *starts, matrix->columns.count + 1));
  TRY(ALLOCATE(team->call, *places, count));
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t at = 0; at < count; ++at)
    items[at] = (struct keyed){(uint64_t)matrix->storage.columns[at], at};
  TRY(team_sort(team, &items, count, bits_for(matrix->columns.count)));
  team_find_starts(team, items, count, 0, NULL, matrix->columns.count, *starts);
#pragma omp parallel for num_threads(team_for(team, count))
  for (int64_t at = 0; at < count; ++at) (*places)[at] = (int32_t)items[at].value;
  return C_ACC_SUCCESS;
}
