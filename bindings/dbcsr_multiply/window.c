#include "window.h"

#include "common/arithmetic.h"
#include "common/status.h"

#include <stdlib.h>

static int64_t *starts_of(const int32_t *sizes, int32_t count) {
  int64_t *starts = new_array(count + 1, sizeof *starts);
  if (!starts) return NULL;
  starts[0] = 0;
  for (int32_t i = 0; i < count; ++i) starts[i + 1] = starts[i] + sizes[i];
  return starts;
}

c_acc_status frame_make(const struct window *window, const c_bsm_shape *shape,
                        struct frame *frame) {
  *frame = (struct frame){*window, shape->type, starts_of(shape->row_sizes, shape->block_rows),
                          starts_of(shape->column_sizes, shape->block_columns)};
  return frame->row_starts && frame->column_starts ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

void frame_free(const struct frame *frame) {
  free(frame->row_starts);
  free(frame->column_starts);
}

/* The part of a block that lies in the range. `starts` holds its own start and its end. */
static struct range overlap(struct range range, const int64_t *starts) {
  const int64_t size = starts[1] - starts[0];
  return (struct range){MAX(range.first - starts[0], 0), MIN(range.end - starts[0], size), size};
}

static bool is_outside(struct range range, const int64_t *starts) {
  return starts[1] <= range.first || starts[0] >= range.end;
}

enum fate frame_judge(const struct frame *frame, int32_t row, int32_t column) {
  const struct window *window = &frame->window;
  const int64_t *rows = frame->row_starts + row, *columns = frame->column_starts + column;
  if (is_outside(window->rows, rows) || is_outside(window->columns, columns))
    return window->factor ? FATE_UNCHANGED : FATE_DROPPED;
  const bool is_inside = range_is_whole(overlap(window->rows, rows)) &&
                         range_is_whole(overlap(window->columns, columns));
  return is_inside && !window->factor ? FATE_UNCHANGED : FATE_CHANGED;
}

/* A factor of 0 does not read the element. */
static void scale(c_smm_type type, char *element, const double factor[2]) {
  const bool is_complex = type_parts(type) == 2, is_zero = factor[0] == 0 && factor[1] == 0;
  const double real = is_zero ? 0 : real_at(type, element, 0);
  const double imaginary = is_zero || !is_complex ? 0 : real_at(type, element, 1);
  real_set(type, element, 0, factor[0] * real - factor[1] * imaginary);
  if (is_complex) real_set(type, element, 1, factor[0] * imaginary + factor[1] * real);
}

void frame_apply(const struct frame *frame, int32_t row, int32_t column, char *values) {
  const struct window *window = &frame->window;
  const struct range rows = overlap(window->rows, frame->row_starts + row);
  const struct range columns = overlap(window->columns, frame->column_starts + column);
  for (int64_t j = 0; j < columns.total; ++j)
    for (int64_t i = 0; i < rows.total; ++i, values += type_bytes(frame->type)) {
      const bool is_inside =
          i >= rows.first && i < rows.end && j >= columns.first && j < columns.end;
      if (window->factor && is_inside) scale(frame->type, values, window->factor);
      if (!window->factor && !is_inside) scale(frame->type, values, (const double[2]){0});
    }
}
