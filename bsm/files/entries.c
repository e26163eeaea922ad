#include "entries.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_ROOM = 256 };

c_acc_status sizes_append(struct sizes *sizes, int32_t size) {
  if (sizes->count == sizes->room) {
    const int32_t room = sizes->room ? 2 * sizes->room : FIRST_ROOM;
    int32_t *larger = realloc(sizes->of, (size_t)room * sizeof *larger);
    if (!larger) return FAIL_NO_HOST_MEMORY();
    sizes->of = larger;
    sizes->room = room;
  }
  sizes->of[sizes->count++] = size;
  sizes->total += size;
  return C_ACC_SUCCESS;
}

void sizes_clear(struct sizes *sizes) {
  free(sizes->of);
  *sizes = (struct sizes){0};
}

bool sizes_are_equal(const struct sizes *one, const struct sizes *other) {
  return one->count == other->count &&
         (!one->count || memcmp(one->of, other->of, (size_t)one->count * sizeof *one->of) == 0);
}

c_acc_status entries_grow(struct entries *entries) {
  const size_t room = entries->room ? 2 * (size_t)entries->room : FIRST_ROOM;
  void *places = realloc(entries->places, room * sizeof *entries->places);
  if (!places) return FAIL_NO_HOST_MEMORY();
  entries->places = places;
  double *values =
      realloc(entries->values, room * (size_t)type_parts(entries->type) * sizeof *values);
  if (!values) return FAIL_NO_HOST_MEMORY();
  entries->values = values;
  entries->room = (int64_t)room;
  return C_ACC_SUCCESS;
}

c_acc_status entries_unfold(struct entries *entries) {
  const int64_t count = entries->mirror == MIRROR_NONE ? 0 : entries->count;
  for (int64_t at = 0; at < count; ++at) {
    const int32_t row = entries->places[at][ROWS], column = entries->places[at][COLUMNS];
    if (row == column) continue;
    double value[2];
    entries_get(entries, at, value);
    reflect(entries->mirror, value);
    TRY(entries_add(entries, column, row, value));
  }
  entries->mirror = MIRROR_NONE;
  return C_ACC_SUCCESS;
}

void entries_destroy(struct entries *entries) {
  sizes_clear(&entries->sizes[ROWS]);
  sizes_clear(&entries->sizes[COLUMNS]);
  free(entries->places);
  free(entries->values);
  *entries = (struct entries){0};
}

static int compare_keys(const void *one, const void *other) {
  const uint64_t left = *(const uint64_t *)one, right = *(const uint64_t *)other;
  return (left > right) - (left < right);
}

void keys_sort(uint64_t *keys, int64_t count) {
  if (count) qsort(keys, (size_t)count, sizeof *keys, compare_keys);
}
