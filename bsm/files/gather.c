#include "gather.h"

#include <stdlib.h>

enum { FIRST_BITS = 8 };

/* Its memory grows with the blocks and not with the rows, of which there may be far more. */
static c_acc_status make_locator(const struct sizes *sizes, struct locator *locator) {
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

static int32_t locate(const struct locator *locator, int32_t row) {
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

/* An entry's place in the stored triangle, and its block. */
struct place {
  int32_t row, column, block_row, block_column;
  bool is_reflected;
};

static inline struct place place_of(const struct entries *entries,
                                    const struct gathering *gathering, int64_t at) {
  const int32_t *given = entries->places[at];
  const bool is_reflected = entries->mirror != MIRROR_NONE && given[ROWS] > given[COLUMNS];
  const int32_t row = given[is_reflected], column = given[!is_reflected];
  return (struct place){row, column, locate(&gathering->locators[ROWS], row),
                        locate(&gathering->locators[COLUMNS], column), is_reflected};
}

/* The slot that holds the key, or else the empty one that should. */
static struct slot *find_slot(const struct gathering *gathering, uint64_t key) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15, last = ((uint64_t)1 << gathering->bits) - 1;
  const uint64_t mixed = key * golden_ratio;
  uint64_t at = (mixed ^ mixed >> 32) * golden_ratio >> (64 - gathering->bits);
  while (gathering->slots[at].key && gathering->slots[at].key != key) at = (at + 1) & last;
  return &gathering->slots[at];
}

static c_acc_status grow_table(struct gathering *gathering) {
  struct slot *old = gathering->slots;
  const size_t old_count = old ? (size_t)1 << gathering->bits : 0;
  const int bits = old ? gathering->bits + 1 : FIRST_BITS;
  struct slot *slots = calloc((size_t)1 << bits, sizeof *slots);
  if (!slots) return FAIL_NO_HOST_MEMORY();
  gathering->slots = slots;
  gathering->bits = bits;
  for (size_t at = 0; at < old_count; ++at)
    if (old[at].key) *find_slot(gathering, old[at].key) = old[at];
  free(old);
  return C_ACC_SUCCESS;
}

/* Lists the table's blocks in ascending order, and gives each its offset. */
static c_acc_status lay_out(struct gathering *gathering) {
  const size_t room = (size_t)gathering->count + 1;
  gathering->rows = malloc(room * sizeof *gathering->rows);
  gathering->columns = malloc(room * sizeof *gathering->columns);
  uint64_t *keys = gathering->rows && gathering->columns ? malloc(room * sizeof *keys) : NULL;
  if (!keys) return FAIL_NO_HOST_MEMORY();
  int64_t count = 0;
  for (size_t at = 0; at < (size_t)1 << gathering->bits; ++at)
    if (gathering->slots[at].key) keys[count++] = gathering->slots[at].key;
  keys_sort(keys, count);
  for (int64_t at = 0; at < count; ++at) {
    const int32_t row = gathering->rows[at] = key_row(keys[at] - 1);
    const int32_t column = gathering->columns[at] = key_column(keys[at] - 1);
    find_slot(gathering, keys[at])->offset = gathering->elements;
    gathering->elements +=
        size_of(&gathering->locators[ROWS], row) * size_of(&gathering->locators[COLUMNS], column);
  }
  free(keys);
  return C_ACC_SUCCESS;
}

c_acc_status gather_blocks(const struct entries *entries, const struct sizes sizes[AXIS_COUNT],
                           struct gathering *gathering) {
  TRY(make_locator(&sizes[ROWS], &gathering->locators[ROWS]));
  TRY(make_locator(&sizes[COLUMNS], &gathering->locators[COLUMNS]));
  TRY(grow_table(gathering));
  for (int64_t at = 0; at < entries->count; ++at) {
    const struct place place = place_of(entries, gathering, at);
    const uint64_t key = place_key(place.block_row, place.block_column) + 1;
    struct slot *slot = find_slot(gathering, key);
    if (slot->key) continue;
    slot->key = key;
    if (++gathering->count > C_BSM_MAX_BLOCKS)
      return FAIL(C_ACC_ERROR_FILE, "the matrix has more than %d blocks", C_BSM_MAX_BLOCKS);
    if (gathering->count > (int64_t)3 << (gathering->bits - 2)) TRY(grow_table(gathering));
  }
  return lay_out(gathering);
}

/* The first term is stored as it is, since adding it to 0 would lose the sign of -0. */
static inline void add_value(c_smm_type type, void *values, int64_t at, const double value[2]) {
  for (int part = 0; part < type_parts(type); ++part) {
    const size_t real = (size_t)(at * type_parts(type) + part);
    const double sum = real_at(type, values, real);
    real_set(type, values, real, is_positive_zero(sum) ? value[part] : sum + value[part]);
  }
}

c_acc_status gather_values(const struct entries *entries, struct gathering *gathering) {
  const struct locator *locators = gathering->locators;
  gathering->values = calloc((size_t)gathering->elements + 1, (size_t)type_bytes(entries->type));
  if (!gathering->values) return FAIL_NO_HOST_MEMORY();
  for (int64_t at = 0; at < entries->count; ++at) {
    const struct place place = place_of(entries, gathering, at);
    const int64_t offset =
        find_slot(gathering, place_key(place.block_row, place.block_column) + 1)->offset;
    const int32_t height = size_of(&locators[ROWS], place.block_row);
    const int32_t i = place.row - locators[ROWS].firsts[place.block_row];
    const int32_t j = place.column - locators[COLUMNS].firsts[place.block_column];
    double value[2];
    entries_get(entries, at, value);
    if (place.is_reflected) reflect(entries->mirror, value);
    add_value(entries->type, gathering->values, offset + j * height + i, value);
    if (entries->mirror == MIRROR_NONE || place.block_row != place.block_column || i == j) continue;
    reflect(entries->mirror, value);
    add_value(entries->type, gathering->values, offset + i * height + j, value);
  }
  return C_ACC_SUCCESS;
}

void gathering_destroy(struct gathering *gathering) {
  for (enum axis axis = ROWS; axis < AXIS_COUNT; ++axis) {
    free(gathering->locators[axis].firsts);
    free(gathering->locators[axis].blocks);
  }
  free(gathering->slots);
  free(gathering->rows);
  free(gathering->columns);
  free(gathering->values);
  *gathering = (struct gathering){0};
}
