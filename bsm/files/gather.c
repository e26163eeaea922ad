#include "gather.h"

#include "large_array.h"

#include <stdlib.h>
#include <string.h>

/* Its memory grows with the blocks and not with the rows, of which there may be far more. */
static c_acc_status make_locator(const struct sizes *sizes, struct locator *locator) {
  locator->count = sizes->count;
  while (sizes->total >> locator->shift > 2 * (int64_t)sizes->count) ++locator->shift;
  const int64_t steps = (sizes->total >> locator->shift) + 2;
  int32_t *firsts = locator->firsts = calloc((size_t)sizes->count + 1, sizeof *firsts);
  locator->blocks = calloc((size_t)steps, sizeof *locator->blocks);
  if (!firsts || !locator->blocks) return FAIL_NO_HOST_MEMORY();
  for (int32_t block = 0; block < sizes->count; ++block)
    firsts[block + 1] = firsts[block] + sizes->of[block];
  int32_t block = 0;
  for (int64_t step = 0; step < steps; ++step) {
    while (block + 1 < sizes->count && firsts[block + 1] <= step << locator->shift) ++block;
    locator->blocks[step] = block;
  }
  return C_ACC_SUCCESS;
}

static inline int32_t locate(const struct locator *locator, int32_t row) {
  const int32_t *bounds = &locator->blocks[row >> locator->shift];
  int32_t low = bounds[0], high = bounds[1];
  while (low < high) {
    const int32_t middle = (low + high + 1) / 2;
    if (locator->firsts[middle] <= row)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

static int32_t size_of(const struct locator *locator, int32_t block) {
  return locator->firsts[block + 1] - locator->firsts[block];
}

static void fold(struct entries *entries) {
  for (int64_t at = 0; at < entries->count; ++at) {
    const int32_t row = entries->places[at][ROWS], column = entries->places[at][COLUMNS];
    if (row <= column) continue;
    double value[2];
    entries_get(entries, at, value);
    reflect(entries->mirror, value);
    entries_put(entries, at, column, row, value);
  }
}

/* A counting sort, which keeps the order in which duplicates are summed. */
static c_acc_status sort_by_block_row(struct entries *entries, struct gathering *gathering) {
  const struct locator *locator = &gathering->locators[ROWS];
  int64_t *starts = gathering->entry_starts = large_array(locator->count + 1, sizeof *starts);
  if (!starts) return FAIL_NO_HOST_MEMORY();
  bool is_sorted = true;
  int32_t latest = 0;
  for (int64_t at = 0; at < entries->count; ++at) {
    const int32_t row = locate(locator, entries->places[at][ROWS]);
    is_sorted &= row >= latest;
    latest = row;
    ++starts[row];
  }
  for (int32_t row = 0; row < locator->count; ++row) starts[row + 1] += starts[row];
  if (is_sorted) {
    memmove(starts + 1, starts, (size_t)locator->count * sizeof *starts);
    starts[0] = 0;
    return C_ACC_SUCCESS;
  }

  struct entries old = {
      .type = entries->type, .places = entries->places, .values = entries->values};
  entries->room = entries->count;
  entries->places = large_array(entries->count, sizeof *entries->places);
  entries->values = large_array(entries->count * type_parts(entries->type), sizeof(double));
  const bool has_memory = entries->places && entries->values;
  for (int64_t at = entries->count; has_memory && at-- > 0;) {
    const int32_t *place = old.places[at];
    double value[2];
    entries_get(&old, at, value);
    entries_put(entries, --starts[locate(locator, place[ROWS])], place[ROWS], place[COLUMNS],
                value);
  }
  entries_destroy(&old);
  return has_memory ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

static int compare_columns(const void *one, const void *other) {
  return *(const int32_t *)one - *(const int32_t *)other;
}

/* `seen_in` holds for each block column the latest block row that has it, from 1. */
static void find_row(const struct entries *entries, int32_t row, int32_t *seen_in,
                     struct gathering *gathering) {
  const struct locator *locators = gathering->locators;
  const int64_t first = gathering->count;
  for (int64_t at = gathering->entry_starts[row]; at < gathering->entry_starts[row + 1]; ++at) {
    const int32_t column = locate(&locators[COLUMNS], entries->places[at][COLUMNS]);
    if (seen_in[column] == row + 1) continue;
    seen_in[column] = row + 1;
    gathering->columns[gathering->count++] = column;
    gathering->elements += size_of(&locators[ROWS], row) * size_of(&locators[COLUMNS], column);
  }
  qsort(gathering->columns + first, (size_t)(gathering->count - first), sizeof(int32_t),
        compare_columns);
  gathering->row_starts[row + 1] = gathering->count;
}

c_acc_status gather_blocks(struct entries *entries, const struct sizes sizes[AXIS_COUNT],
                           struct gathering *gathering) {
  TRY(make_locator(&sizes[ROWS], &gathering->locators[ROWS]));
  TRY(make_locator(&sizes[COLUMNS], &gathering->locators[COLUMNS]));
  if (entries->mirror != MIRROR_NONE) fold(entries);
  TRY(sort_by_block_row(entries, gathering));
  gathering->row_starts = large_array(sizes[ROWS].count + 1, sizeof(int64_t));
  gathering->columns = large_array(entries->count, sizeof(int32_t));
  int32_t *seen_in = large_array(sizes[COLUMNS].count, sizeof *seen_in);
  const bool has_memory = gathering->row_starts && gathering->columns && seen_in;
  for (int32_t row = 0; has_memory && row < sizes[ROWS].count; ++row)
    find_row(entries, row, seen_in, gathering);
  free(seen_in);
  if (!has_memory) return FAIL_NO_HOST_MEMORY();
  if (gathering->count <= C_BSM_MAX_BLOCKS) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_FILE, "the matrix has more than %d blocks", C_BSM_MAX_BLOCKS);
}

/* The first term is stored as it is, since adding it to 0 would lose the sign of -0. */
static inline void add_value(c_smm_type type, void *values, int64_t at, const double value[2]) {
  for (int part = 0; part < type_parts(type); ++part) {
    const size_t real = (size_t)(at * type_parts(type) + part);
    const double sum = real_at(type, values, real);
    real_set(type, values, real, is_positive_zero(sum) ? value[part] : sum + value[part]);
  }
}

static void fill_row(const struct entries *entries, int32_t row, struct gathering *gathering) {
  const struct locator *locators = gathering->locators;
  const int32_t height = size_of(&locators[ROWS], row);
  for (int64_t at = gathering->entry_starts[row]; at < gathering->entry_starts[row + 1]; ++at) {
    const int32_t *place = entries->places[at];
    const int32_t column = locate(&locators[COLUMNS], place[COLUMNS]);
    const int32_t i = place[ROWS] - locators[ROWS].firsts[row];
    const int32_t j = place[COLUMNS] - locators[COLUMNS].firsts[column];
    const int64_t offset = gathering->offsets[column];
    double value[2];
    entries_get(entries, at, value);
    add_value(entries->type, gathering->values, offset + j * height + i, value);
    if (entries->mirror == MIRROR_NONE || row != column || i == j) continue;
    reflect(entries->mirror, value);
    add_value(entries->type, gathering->values, offset + i * height + j, value);
  }
}

c_acc_status gather_values(const struct entries *entries, struct gathering *gathering) {
  const struct locator *locators = gathering->locators;
  gathering->offsets = large_array(locators[COLUMNS].count, sizeof(int64_t));
  gathering->values = large_array(gathering->elements, (size_t)type_bytes(entries->type));
  if (!gathering->offsets || !gathering->values) return FAIL_NO_HOST_MEMORY();
  int64_t offset = 0;
  for (int32_t row = 0; row < locators[ROWS].count; ++row) {
    for (int64_t at = gathering->row_starts[row]; at < gathering->row_starts[row + 1]; ++at) {
      const int32_t column = gathering->columns[at];
      gathering->offsets[column] = offset;
      offset += size_of(&locators[ROWS], row) * size_of(&locators[COLUMNS], column);
    }
    fill_row(entries, row, gathering);
  }
  return C_ACC_SUCCESS;
}

void gathering_destroy(struct gathering *gathering) {
  for (enum axis axis = ROWS; axis < AXIS_COUNT; ++axis) {
    free(gathering->locators[axis].firsts);
    free(gathering->locators[axis].blocks);
  }
  free(gathering->entry_starts);
  free(gathering->offsets);
  free(gathering->row_starts);
  free(gathering->columns);
  free(gathering->values);
  *gathering = (struct gathering){0};
}
