#include "compare.h"

#include "common/status.h"

#include <stdlib.h>

/* A block of one of the two results. */
struct entry {
  int32_t row, column;
  bool is_ours;
  const char *values;
};

static int by_place(const void *one, const void *other) {
  const struct entry *a = one, *b = other;
  return a->row != b->row ? a->row - b->row : a->column - b->column;
}

static struct entry *append(const struct block_list *list, bool is_ours, struct entry *entries) {
  for (int64_t i = 0; i < list->count; ++i)
    *entries++ = (struct entry){list->rows[i], list->columns[i], is_ours, list->values[i]};
  return entries;
}

/* The Frobenius norm of the difference, where a NULL `other` is zeros. Two elements that are not
 * finite count as equal, since the order of a sum decides between an infinity and a NaN. */
static double distance(const c_bsm_shape *shape, const struct entry *one,
                       const struct entry *other) {
  const size_t reals = (size_t)shape->row_sizes[one->row] *
                       (size_t)shape->column_sizes[one->column] * (size_t)type_parts(shape->type);
  double squares = 0;
  for (size_t i = 0; i < reals; ++i) {
    const double x = real_at(shape->type, one->values, i);
    const double y = other ? real_at(shape->type, other->values, i) : 0;
    if (isfinite(x) || isfinite(y)) squares += (x - y) * (x - y);
  }
  return sqrt(squares);
}

static bool are_close(const c_bsm_shape *shape, const struct entry *one, const struct entry *other,
                      struct tolerance tolerance) {
  const double norm = distance(shape, one, other);
  if (norm <= tolerance.norm && (other || tolerance.allows_other_pattern)) return true;
  if (other)
    c_acc_error_set(C_ACC_ERROR_BACKEND, "block (%d, %d) is off by %g, and %g is allowed",
                    one->row + 1, one->column + 1, norm, tolerance.norm);
  else
    c_acc_error_set(C_ACC_ERROR_BACKEND, "c_bsm %s block (%d, %d), whose norm is %g",
                    one->is_ours ? "alone has" : "lacks", one->row + 1, one->column + 1, norm);
  return false;
}

c_acc_status compare_results(const struct block_list *ours, const struct block_list *theirs,
                             struct tolerance tolerance, bool *is_equal) {
  struct entry *entries = new_array(ours->count + theirs->count, sizeof *entries);
  if (!entries) return FAIL_NO_HOST_MEMORY();
  const struct entry *end = append(theirs, false, append(ours, true, entries));
  qsort(entries, (size_t)(end - entries), sizeof *entries, by_place);
  *is_equal = true;
  for (const struct entry *at = entries; at < end && *is_equal;) {
    const bool is_pair = at + 1 < end && by_place(at, at + 1) == 0;
    *is_equal = are_close(&ours->shape, at, is_pair ? at + 1 : NULL, tolerance);
    at += 1 + is_pair;
  }
  free(entries);
  return C_ACC_SUCCESS;
}
