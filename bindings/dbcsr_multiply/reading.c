#include "reading.h"

#include "common/status.h"

#include <stdlib.h>
#include <string.h>

struct reading {
  const struct description *matrix;
  enum unfolding unfolding;
  const struct frame *frame; /* or NULL */
  struct block_list *list;
  int32_t *places; /* of each block in the data, from 1; negative if its mirror image is there */
};

static void mirror_entry(const struct reading *reading, int64_t from, int64_t to) {
  struct block_list *list = reading->list;
  const int32_t row = list->rows[from];
  list->rows[to] = list->columns[from];
  list->columns[to] = row;
  reading->places[to] = -reading->places[from];
}

/* Gives each block the side of the diagonal that the unfolding wants, or both sides. */
static c_acc_status unfold(const struct reading *reading) {
  struct block_list *list = reading->list;
  const char symmetry = reading->matrix->symmetry;
  for (int64_t i = 0, stored = list->count; i < stored; ++i) {
    const int32_t row = list->rows[i], column = list->columns[i];
    /* DBCSR's own routines disagree on the signs of such a block. */
    if (reading->places[i] < 0 && symmetry != 'S')
      return FAIL(C_ACC_ERROR_UNSUPPORTED,
                  "block (%d, %d) is stored transposed, in a matrix of symmetry %c", row + 1,
                  column + 1, symmetry);
    if (reading->unfolding == AS_FULL && row != column) mirror_entry(reading, i, list->count++);
    if (reading->unfolding == AS_TRIANGLE && row > column) mirror_entry(reading, i, i);
    if (reading->unfolding == AS_CHECKERBOARD && !is_on_checkerboard(row, column))
      mirror_entry(reading, i, i);
  }
  return C_ACC_SUCCESS;
}

static enum fate fate_of(const struct reading *reading, int64_t block) {
  const struct block_list *list = reading->list;
  if (!reading->frame) return FATE_UNCHANGED;
  return frame_judge(reading->frame, list->rows[block], list->columns[block]);
}

static void drop_outside(const struct reading *reading) {
  struct block_list *list = reading->list;
  int64_t kept = 0;
  for (int64_t i = 0; i < list->count; ++i) {
    if (fate_of(reading, i) == FATE_DROPPED) continue;
    list->rows[kept] = list->rows[i];
    list->columns[kept] = list->columns[i];
    reading->places[kept++] = reading->places[i];
  }
  list->count = kept;
}

static bool needs_copy(const struct reading *reading, int64_t block) {
  return reading->places[block] < 0 || fate_of(reading, block) == FATE_CHANGED;
}

static char *stored_values(const struct reading *reading, int64_t block) {
  const int64_t offset = abs(reading->places[block]) - 1;
  return reading->matrix->data + offset * type_bytes(reading->list->shape.type);
}

/* Returns the bytes of the blocks that need a copy. */
static int64_t point_at_stored(const struct reading *reading) {
  struct block_list *list = reading->list;
  int64_t bytes = 0;
#pragma omp parallel for reduction(+ : bytes) num_threads(team_for(list))
  for (int64_t i = 0; i < list->count; ++i) {
    list->values[i] = stored_values(reading, i);
    if (needs_copy(reading, i)) bytes += block_bytes(list, i);
  }
  return bytes;
}

static void copy_block(const struct reading *reading, int64_t block) {
  const struct block_list *list = reading->list;
  const int32_t row = list->rows[block], column = list->columns[block];
  const char *stored = stored_values(reading, block);
  if (reading->places[block] < 0)
    mirror_block(list->shape.type, reading->matrix->symmetry, stored,
                 list->shape.column_sizes[column], list->shape.row_sizes[row], list->values[block]);
  else
    memcpy(list->values[block], stored, (size_t)block_bytes(list, block));
  if (fate_of(reading, block) == FATE_CHANGED)
    frame_apply(reading->frame, row, column, list->values[block]);
}

static c_acc_status point_at_copies(const struct reading *reading, int64_t bytes) {
  struct block_list *list = reading->list;
  char *next = list->copies = new_array(bytes, 1);
  if (!next) return FAIL_NO_HOST_MEMORY();
  for (int64_t i = 0; i < list->count; ++i) {
    if (!needs_copy(reading, i)) continue;
    list->values[i] = next;
    next += block_bytes(list, i);
  }
#pragma omp parallel for num_threads(team_for_copy(bytes))
  for (int64_t i = 0; i < list->count; ++i)
    if (needs_copy(reading, i)) copy_block(reading, i);
  return C_ACC_SUCCESS;
}

static c_acc_status read_all(void *matrix, struct reading *reading) {
  struct block_list *list = reading->list;
  const bool has_symmetry = reading->matrix->symmetry != 'N';
  const int64_t room =
      (int64_t)reading->matrix->blocks * (has_symmetry && reading->unfolding == AS_FULL ? 2 : 1);
  TRY(block_list_allocate(list, room));
  reading->places = new_array(room, sizeof *reading->places);
  if (!reading->places) return FAIL_NO_HOST_MEMORY();
  list->count = c_bsm_dbcsr_index(matrix, list->rows, list->columns, reading->places);
  if (has_symmetry) TRY(unfold(reading));
  if (reading->frame) drop_outside(reading);
  const int64_t bytes = point_at_stored(reading);
  return bytes ? point_at_copies(reading, bytes) : C_ACC_SUCCESS;
}

c_acc_status read_blocks(void *matrix, const struct description *description,
                         enum unfolding unfolding, const struct window *window,
                         struct block_list *list) {
  list->shape = shape_of(description);
  if (unfolding != AS_TRIANGLE) list->shape.symmetry = C_BSM_GENERAL;
  struct frame frame = {0};
  struct reading reading = {description, unfolding, window ? &frame : NULL, list, NULL};
  c_acc_status status = window ? frame_make(window, &list->shape, &frame) : C_ACC_SUCCESS;
  if (status == C_ACC_SUCCESS) status = read_all(matrix, &reading);
  free(reading.places);
  frame_free(&frame);
  return status;
}
