#include "block_list.h"

#include "common/status.h"

#include <stdlib.h>

void *new_array(int64_t count, size_t bytes_each) {
  return reallocarray(NULL, (size_t)count + 1, bytes_each);
}

c_acc_status block_list_allocate(struct block_list *list, int64_t count) {
  list->count = count;
  list->rows = new_array(count, sizeof *list->rows);
  list->columns = new_array(count, sizeof *list->columns);
  list->values = new_array(count, sizeof *list->values);
  return list->rows && list->columns && list->values ? C_ACC_SUCCESS : FAIL_NO_HOST_MEMORY();
}

void block_list_free(const struct block_list *list) {
  free(list->rows);
  free(list->columns);
  free(list->values);
  free(list->copies);
}

static bool has_zero(const int32_t *sizes, int32_t count) {
  for (int32_t i = 0; i < count; ++i)
    if (!sizes[i]) return true;
  return false;
}

bool has_empty_sizes(const c_bsm_shape *shape) {
  return has_zero(shape->row_sizes, shape->block_rows) ||
         has_zero(shape->column_sizes, shape->block_columns);
}

void block_list_keep(struct block_list *list, enum block_kind kind) {
  if (kind == BLOCKS_WITH_ELEMENTS && !has_empty_sizes(&list->shape)) return;
  int64_t kept = 0;
  for (int64_t i = 0; i < list->count; ++i) {
    if ((block_elements(list, i) == 0) != (kind == EMPTY_BLOCKS)) continue;
    list->rows[kept] = list->rows[i];
    list->columns[kept] = list->columns[i];
    list->values[kept++] = list->values[i];
  }
  list->count = kept;
}
