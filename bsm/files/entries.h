/* A matrix as a list of its elements, which is what each format's reader makes. */
#ifndef BSM_FILES_ENTRIES_H
#define BSM_FILES_ENTRIES_H

#include "c_bsm.h"
#include "common/status.h"
#include "common/type.h"

#define MAX_ROWS INT32_MAX /* and columns */

enum axis { ROWS, COLUMNS, AXIS_COUNT };

/* How an entry off the diagonal also stands for the element across it. */
enum mirror { MIRROR_NONE, MIRROR_SYMMETRIC, MIRROR_HERMITIAN, MIRROR_SKEW, MIRROR_SKEW_HERMITIAN };

/* The sizes of the block rows, or of the block columns. */
struct sizes {
  int32_t *of;
  int32_t count, room;
  int64_t total;
};

struct entries {
  int32_t extent[AXIS_COUNT];
  bool is_extent_least; /* the file does not state it, and may leave out empty rows at the end */
  c_smm_type type;
  enum mirror mirror;
  struct sizes sizes[AXIS_COUNT]; /* that the file states, if any */

  int64_t count, room;
  int32_t (*places)[AXIS_COUNT]; /* from 0 */
  double *values;                /* one for each entry, or two if the type is complex */
};

c_acc_status sizes_append(struct sizes *sizes, int32_t size);
void sizes_clear(struct sizes *sizes);
bool sizes_are_equal(const struct sizes *one, const struct sizes *other);

/* Doubles the room. It is never taken from a header, which could ask for any amount. */
c_acc_status entries_grow(struct entries *entries);

static inline void entries_put(struct entries *entries, int64_t at, int64_t row, int64_t column,
                               const double value[2]) {
  const int parts = type_parts(entries->type);
  entries->places[at][ROWS] = (int32_t)row;
  entries->places[at][COLUMNS] = (int32_t)column;
  entries->values[at * parts] = value[0];
  if (parts == 2) entries->values[at * parts + 1] = value[1];
}

static inline c_acc_status entries_add(struct entries *entries, int64_t row, int64_t column,
                                       const double value[2]) {
  if (entries->count == entries->room) TRY(entries_grow(entries));
  entries_put(entries, entries->count++, row, column, value);
  return C_ACC_SUCCESS;
}

static inline void entries_get(const struct entries *entries, int64_t at, double value[2]) {
  const int parts = type_parts(entries->type);
  value[0] = entries->values[at * parts];
  value[1] = parts == 2 ? entries->values[at * parts + 1] : 0;
}

static inline bool is_skew(enum mirror mirror) {
  return mirror == MIRROR_SKEW || mirror == MIRROR_SKEW_HERMITIAN;
}

/* Turns a value into the one across the diagonal. */
static inline void reflect(enum mirror mirror, double value[2]) {
  if (is_skew(mirror)) value[0] = -value[0];
  if (mirror == MIRROR_SKEW || mirror == MIRROR_HERMITIAN) value[1] = -value[1];
}

/* Only this zero is the same as an absent element, bit for bit. */
static inline bool is_positive_zero(double number) { return number == 0 && !signbit(number); }

/* Lists the elements across the diagonal too, so that the mirror is MIRROR_NONE. */
c_acc_status entries_unfold(struct entries *entries);

void entries_destroy(struct entries *entries);

/* A place as one number, which ascends by row and then by column. */
static inline uint64_t place_key(int32_t row, int32_t column) {
  return (uint64_t)row << 32 | (uint64_t)column;
}
static inline int32_t key_row(uint64_t key) { return (int32_t)(key >> 32); }
static inline int32_t key_column(uint64_t key) { return (int32_t)(key & INT32_MAX); }

void keys_sort(uint64_t *keys, int64_t count);

#endif
