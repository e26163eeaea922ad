#include "assemble.h"

#include "bsm/device/teams.h"
#include "common/status.h"

#include <inttypes.h>

c_acc_status assemble_pattern(struct launcher *launcher, const struct matrix *shape,
                              const struct block_list *list, struct storage *storage,
                              int32_t **places) {
  struct call *call = launcher->call;
  const struct partition *rows = &shape->rows, *columns = &shape->columns;
  const c_acc_grid grid = group_each(rows->count, ROW_THREADS);
  struct buckets by_row;
  int64_t *measures = NULL; /* the starts of the rows' blocks, and then of their elements */
  const int64_t *totals = (int64_t[]){list->count, list->elements};
  TRY(buckets_make(launcher, list->rows, list->count, rows->count, &by_row));
  TRY(ALLOCATE(call, measures, 2 * (rows->count + 1)));
  TRY(ALLOCATE(call, *places, list->count));
  TRY(LAUNCH(launcher, KERNEL_MEASURE_ROWS, grid, ARRAY(by_row.starts), ARRAY(by_row.items),
             ARRAY(list->columns), ARRAY(rows->sizes_on_device), ARRAY(columns->sizes_on_device),
             ARRAY(measures), INT(columns->count)));
  TRY(scan(launcher, measures, rows->count, 2, launcher->totals));
  if (!list->elements) TRY(read_totals(launcher, 2, &totals));

  *storage = (struct storage){.blocks = totals[0], .elements = totals[1], .row_starts = measures};
  TRY(storage_allocate(call, rows->count, shape->type, storage));
  return LAUNCH(launcher, KERNEL_WRITE_ROWS, grid, ARRAY(by_row.starts), ARRAY(by_row.items),
                ARRAY(list->columns), ARRAY(rows->sizes_on_device), ARRAY(columns->sizes_on_device),
                ARRAY(measures), ARRAY(storage->rows), ARRAY(storage->columns),
                ARRAY(storage->offsets), ARRAY(*places), INT(columns->count));
}

static c_acc_grid grid_for(const struct storage *storage, int64_t blocks, int threads) {
  c_acc_grid grid = team_each(storage->elements ? blocks : 0, threads);
  grid.groups[1] = sharing_groups(storage);
  return grid;
}

c_acc_status move_blocks(struct launcher *launcher, const struct matrix *shape,
                         const struct block_list *list, const int32_t *places,
                         const struct storage *storage) {
  const int threads = team_threads(&shape->rows, &shape->columns, 1);
  const union scalar scale = list->scale ? *list->scale : scalar_one(shape->type);
  return LAUNCH(launcher, KERNEL_MOVE_BLOCKS, grid_for(storage, list->count, threads),
                ARRAY(list->rows), ARRAY(list->columns), ARRAY(list->offsets), ARRAY(list->values),
                ARRAY(places), ARRAY(shape->rows.sizes_on_device),
                ARRAY(shape->columns.sizes_on_device), ARRAY(storage->offsets),
                ARRAY(storage->values), ELEMENT(launcher, scale),
                INT(!scalar_equals(shape->type, &scale, 1)), INT(list->count), INT(threads));
}

c_acc_status sum_blocks(struct launcher *launcher, const struct matrix *shape,
                        const struct block_list *list, const int32_t *places,
                        const struct storage *storage) {
  const int threads = team_threads(&shape->rows, &shape->columns, 1);
  struct buckets by_place;
  TRY(buckets_make(launcher, places, list->count, storage->blocks, &by_place));
  TRY(buckets_sort(launcher, list->count, storage->blocks, list->count, &by_place));
  return LAUNCH(launcher, KERNEL_SUM_BLOCKS, grid_for(storage, storage->blocks, threads),
                ARRAY(by_place.starts), ARRAY(by_place.items), ARRAY(list->offsets),
                ARRAY(list->values), ARRAY(storage->rows), ARRAY(storage->columns),
                ARRAY(shape->rows.sizes_on_device), ARRAY(shape->columns.sizes_on_device),
                ARRAY(storage->offsets), ARRAY(storage->values), INT(storage->blocks),
                INT(threads));
}

c_acc_status compact_list(struct launcher *launcher, const struct matrix *shape,
                          struct block_list *list) {
  struct call *call = launcher->call;
  const c_acc_grid grid = thread_each(list->count);
  int64_t *measures = NULL;
  int32_t *places = NULL;
  const int64_t *totals = NULL;
  TRY(ALLOCATE(call, measures, 2 * (list->count + 1)));
  TRY(ALLOCATE(call, places, list->count));
  TRY(LAUNCH(launcher, KERNEL_MEASURE_KEPT, grid, ARRAY(list->rows), ARRAY(list->columns),
             ARRAY(shape->rows.sizes_on_device), ARRAY(shape->columns.sizes_on_device),
             ARRAY(measures), INT(list->count)));
  TRY(scan(launcher, measures, list->count, 2, launcher->totals));
  TRY(read_totals(launcher, 2, &totals));

  struct storage kept = {.blocks = totals[0], .elements = totals[1]};
  TRY(storage_allocate(call, 0, shape->type, &kept));
  TRY(LAUNCH(launcher, KERNEL_LIST_KEPT, grid, ARRAY(list->rows), ARRAY(list->columns),
             ARRAY(measures), ARRAY(kept.rows), ARRAY(kept.columns), ARRAY(kept.offsets),
             ARRAY(places), INT(list->count)));
  TRY(move_blocks(launcher, shape, list, places, &kept));
  *list =
      (struct block_list){kept.blocks, kept.rows, kept.columns, kept.offsets, kept.values, NULL, 0};
  return C_ACC_SUCCESS;
}

/* Gives one list with the rows and columns of all. */
static c_acc_status join(struct call *call, const struct block_list *lists, int count,
                         struct block_list *joined) {
  int32_t *rows = NULL, *columns = NULL;
  int64_t total = 0;
  for (int i = 0; i < count; ++i) total += lists[i].count;
  if (total > C_BSM_MAX_BLOCKS)
    return FAIL(C_ACC_ERROR_UNSUPPORTED,
                "the result would have up to %" PRId64 " blocks; the limit is %d", total,
                C_BSM_MAX_BLOCKS);
  TRY(ALLOCATE(call, rows, total));
  TRY(ALLOCATE(call, columns, total));
  *joined = (struct block_list){.count = total, .rows = rows, .columns = columns};
  for (int i = 0; i < count; rows += lists[i].count, columns += lists[i].count, ++i) {
    const size_t bytes = (size_t)lists[i].count * sizeof *rows;
    TRY(c_acc_copy_on_device(rows, lists[i].rows, bytes, call->stream));
    TRY(c_acc_copy_on_device(columns, lists[i].columns, bytes, call->stream));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status fold_blocks(struct launcher *launcher, const struct matrix *shape,
                                const struct block_list *list, const int32_t *places,
                                const struct storage *storage) {
  const int threads = team_threads(&shape->rows, &shape->columns, 1);
  const union scalar scale = list->scale ? *list->scale : scalar_one(shape->type);
  return LAUNCH(launcher, KERNEL_FOLD_BLOCKS, grid_for(storage, list->count, threads),
                ARRAY(list->rows), ARRAY(list->columns), ARRAY(list->offsets), ARRAY(list->values),
                ARRAY(places), ARRAY(shape->rows.sizes_on_device), ARRAY(storage->offsets),
                ARRAY(storage->values), ELEMENT(launcher, scale),
                INT(!scalar_equals(shape->type, &scale, 1)), INT(list->count), INT(threads),
                INT(shape->symmetry));
}

/* Moves each block of the list that lies below the diagonal to the place of its mirror image. */
static c_acc_status fold_index(struct launcher *launcher, struct block_list *list) {
  const struct block_list given = *list;
  TRY(ALLOCATE(launcher->call, list->rows, list->count));
  TRY(ALLOCATE(launcher->call, list->columns, list->count));
  return LAUNCH(launcher, KERNEL_FOLD_INDEX, thread_each(list->count), ARRAY(given.rows),
                ARRAY(given.columns), ARRAY(list->rows), ARRAY(list->columns), INT(list->count));
}

c_acc_status assemble(struct launcher *launcher, const struct matrix *shape,
                      const struct block_list *lists, int count, struct storage *storage) {
  if (!count) return storage_make_empty(launcher->call, shape->rows.count, storage);
  const bool folds = matrix_is_triangle(shape);
  struct block_list all = lists[0];
  int32_t *places = NULL;
  if (count > 1) TRY(join(launcher->call, lists, count, &all));
  if (folds) TRY(fold_index(launcher, &all));
  TRY(assemble_pattern(launcher, shape, &all, storage, &places));
  for (int i = 0; i < count; places += lists[i++].count)
    TRY((folds ? fold_blocks : move_blocks)(launcher, shape, &lists[i], places, storage));
  return C_ACC_SUCCESS;
}
