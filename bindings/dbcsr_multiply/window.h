/* The part of a matrix that the limits of a product leave. They count elements, so they can cut
 * through blocks. */
#ifndef DBCSR_MULTIPLY_WINDOW_H
#define DBCSR_MULTIPLY_WINDOW_H

#include "bindings/relay/block_list.h"

/* The elements from `first` to before `end`, counted from 0, of `total`. */
struct range {
  int64_t first, end, total;
};

static inline bool range_is_whole(struct range range) {
  return range.first == 0 && range.end == range.total;
}

struct window {
  struct range rows, columns;
  /* With NULL, all that lies outside becomes zero, or is dropped if it is a whole block. Otherwise
   * the outside stays, and the inside is multiplied by this complex number. */
  const double *factor;
};

/* A window, with where each block row and block column begins. */
struct frame {
  struct window window;
  c_smm_type type;
  int64_t *row_starts, *column_starts;
};

/* It must be freed even if that fails. */
c_acc_status frame_make(const struct window *window, const c_bsm_shape *shape, struct frame *frame);
void frame_free(const struct frame *frame);

enum fate { FATE_UNCHANGED, FATE_CHANGED, FATE_DROPPED };

enum fate frame_judge(const struct frame *frame, int32_t row, int32_t column);

/* Changes a block in place. */
void frame_apply(const struct frame *frame, int32_t row, int32_t column, char *values);

#endif
