/* A copy takes only those of its steps that it needs: to the new type, to the whole matrix, to the
 * new block sizes, and to the upper triangle. */
#include "copy.h"

#include "common/status.h"
#include "sums.h"

/* The first row and column of each block, before and after. */
struct grids {
  int64_t *old_tops, *old_lefts, *tops, *lefts;
};

static c_acc_status convert(struct runner *runner, const struct matrix *from, void *values) {
  const struct storage *storage = &from->storage;
  if (from->type == runner->type)
    return runner_copy(runner, values, storage->values,
                       (size_t)(storage->elements * type_bytes(from->type)));
  return RUN(runner, KERNEL_CONVERT,
             group_each(DIVIDE_UP(storage->elements, ARRAY_SPAN), runner->group_threads),
             ARRAY(storage->values), ARRAY(values), INT64(storage->elements),
             INT(type_is_single(from->type)), INT(type_parts(from->type)));
}

/* Copies the blocks as they are, but in the runner's type. */
static c_acc_status clone(struct runner *runner, const struct matrix *from,
                          struct storage *result) {
  const struct storage *old = &from->storage;
  const size_t blocks = (size_t)old->blocks, starts = (size_t)from->rows.count + 1;
  *result = (struct storage){.blocks = old->blocks, .elements = old->elements};
  TRY(storage_allocate(&runner->call, from->rows.count, runner->type, result));
  TRY(convert(runner, from, result->values));
  TRY(runner_copy(runner, result->row_starts, old->row_starts, starts * sizeof *old->row_starts));
  TRY(runner_copy(runner, result->rows, old->rows, blocks * sizeof *old->rows));
  TRY(runner_copy(runner, result->columns, old->columns, blocks * sizeof *old->columns));
  return runner_copy(runner, result->offsets, old->offsets, blocks * sizeof *old->offsets);
}

static c_acc_status list_overlaps(struct runner *runner, const struct storage *old,
                                  const struct matrix *to, const struct grids *grids,
                                  const int64_t *pair_starts, const struct block_list *pairs,
                                  const int32_t *old_places) {
  return RUN(runner, KERNEL_LIST_OVERLAPS,
             runner_grid(runner, pairs->rows ? pairs->count : old->blocks, 1), ARRAY(old->rows),
             ARRAY(old->columns), ARRAY(grids->old_tops), ARRAY(grids->old_lefts),
             ARRAY(grids->tops), ARRAY(grids->lefts), ARRAY(pair_starts), ARRAY(pairs->rows),
             ARRAY(pairs->columns), ARRAY(old_places), INT(old->blocks), INT(to->rows.count),
             INT(to->columns.count));
}

/* `old` has the block sizes of `from`. */
static c_acc_status reblock(struct runner *runner, const struct matrix *from,
                            const struct storage *old, const struct matrix *to,
                            struct storage *result) {
  struct call *call = &runner->call;
  struct grids grids;
  struct block_list pairs = {0};
  int64_t *pair_starts = NULL;
  int32_t *old_places = NULL, *places = NULL;
  TRY(runner_block_starts(runner, &from->rows, &grids.old_tops));
  TRY(runner_block_starts(runner, &from->columns, &grids.old_lefts));
  TRY(runner_block_starts(runner, &to->rows, &grids.tops));
  TRY(runner_block_starts(runner, &to->columns, &grids.lefts));
  TRY(ALLOCATE(call, pair_starts, old->blocks + 1));
  TRY(list_overlaps(runner, old, to, &grids, pair_starts, &pairs, NULL));
  TRY(runner_scan(runner, pair_starts, old->blocks, &pairs.count));
  TRY(check_list_length(pairs.count));
  TRY(ALLOCATE(call, pairs.rows, pairs.count));
  TRY(ALLOCATE(call, pairs.columns, pairs.count));
  TRY(ALLOCATE(call, old_places, pairs.count));
  TRY(list_overlaps(runner, old, to, &grids, pair_starts, &pairs, old_places));

  TRY(runner_assemble(runner, to, &pairs, result, &places));
  if (result->elements > old->elements) /* the old blocks leave gaps */
    TRY(runner_copy(runner, result->values, NULL,
                    (size_t)(result->elements * type_bytes(to->type))));
  const int threads = MIN(runner_team_threads(runner, from), runner_team_threads(runner, to));
  return RUN(runner, KERNEL_MOVE_OVERLAPS, runner_grid(runner, pairs.count, threads),
             ARRAY(old->rows), ARRAY(old->columns), ARRAY(grids.old_tops), ARRAY(grids.old_lefts),
             ARRAY(grids.tops), ARRAY(grids.lefts), ARRAY(pairs.rows), ARRAY(pairs.columns),
             ARRAY(old_places), ARRAY(old->offsets), ARRAY(old->values), ARRAY(places),
             ARRAY(result->offsets), ARRAY(result->values), INT(pairs.count), INT(threads));
}

c_acc_status copy_as(struct runner *runner, const struct matrix *from, const struct matrix *to,
                     struct storage *result) {
  const size_t mark = runner->call.holding_count;
  const bool reblocks = !partitions_are_equal(&from->rows, &to->rows) ||
                        !partitions_are_equal(&from->columns, &to->columns);
  const bool had_triangle = matrix_is_triangle(from);
  const bool has_triangle = matrix_is_triangle(to);
  const bool expands = had_triangle && (reblocks || !has_triangle);
  const bool cuts = has_triangle && (reblocks || !had_triangle);
  const union scalar one = scalar_one(to->type);

  *result = from->storage;
  if (from->type != to->type || !(expands || reblocks || cuts)) TRY(clone(runner, from, result));
  if (expands) {
    const struct matrix shape = {.type = to->type, .rows = from->rows, .columns = from->columns};
    const struct combination whole = {.a = {*result, whole_term(from, C_BSM_NONE).reading, one}};
    TRY(combine(runner, &shape, &whole, result));
    TRY(storage_keep_only(&runner->call, mark, result));
  }
  if (reblocks) {
    const struct storage old = *result;
    TRY(reblock(runner, from, &old, to, result));
    TRY(storage_keep_only(&runner->call, mark, result));
  }
  if (cuts) {
    const struct combination upper = {.a = {*result, READS_STORED, one}, .selection = SELECT_UPPER};
    TRY(combine(runner, to, &upper, result));
  }
  if (!has_triangle || from->symmetry == to->symmetry) return C_ACC_SUCCESS;
  return mirror_diagonal(runner, to, result);
}
