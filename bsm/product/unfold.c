#include "unfold.h"

#include "common/status.h"

c_acc_status unfold_index(struct launcher *launcher, const struct matrix *matrix,
                          const int32_t **rows, const int32_t **columns) {
  const struct storage *stored = &matrix->storage;
  const int64_t count = 2 * stored->blocks;
  TRY(ALLOCATE(launcher->call, *rows, count));
  TRY(ALLOCATE(launcher->call, *columns, count));
  return LAUNCH(launcher, KERNEL_UNFOLD_INDEX, thread_each(count), ARRAY(stored->rows),
                ARRAY(stored->columns), ARRAY(*rows), ARRAY(*columns), INT(count));
}

c_acc_status unfold_graph(struct launcher *launcher, const struct matrix *matrix,
                          struct graph *graph) {
  *graph = (struct graph){matrix->storage.row_starts, matrix->storage.columns};
  if (!matrix_is_triangle(matrix)) return C_ACC_SUCCESS;
  const int64_t count = 2 * matrix->storage.blocks;
  const int block_rows = matrix->rows.count;
  const int32_t *rows = NULL, *columns = NULL;
  struct buckets by_row;
  TRY(unfold_index(launcher, matrix, &rows, &columns));
  TRY(buckets_make(launcher, rows, count, block_rows, &by_row));
  TRY(LAUNCH(launcher, KERNEL_LIST_COLUMNS, thread_each(count), ARRAY(by_row.starts),
             ARRAY(by_row.items), ARRAY(columns), INT(block_rows)));
  TRY(buckets_sort(launcher, count, block_rows, block_rows, &by_row));
  *graph = (struct graph){by_row.starts, by_row.items};
  return C_ACC_SUCCESS;
}
