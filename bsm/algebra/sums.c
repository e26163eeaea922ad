#include "sums.h"

#include "common/status.h"

#include <float.h>

/* A result's pattern, and where its elements come from. */
struct plan {
  struct linked_blocks list;
  int32_t *places;
};

/* The power of two that brings eps nearest to 1, among those that the kernels can hold. */
static double scale_for(const struct runner *runner, double eps) {
  const int most = (magnitude_type(runner) == C_SMM_DOUBLE ? DBL_MAX_EXP : FLT_MAX_EXP) - 2;
  return ldexp(1, MAX(-most, MIN(-ilogb(eps), most)));
}

static c_acc_status screen(struct runner *runner, const struct matrix *shape,
                           const struct combination *sum, const struct linked_blocks *list) {
  const int threads = runner_team_threads(runner, shape);
  const double scale = scale_for(runner, sum->eps), limit = MAX(sum->eps * scale, FLT_MIN);
  return RUN(runner, KERNEL_SCREEN, runner_grid(runner, list->count, threads), ARRAY(list->rows),
             ARRAY(list->columns), ARRAY(list->a_links), ARRAY(list->b_links),
             ARRAY(sum->a.storage.values), ARRAY(sum->b.storage.values),
             ARRAY(shape->rows.sizes_on_device), ARRAY(shape->columns.sizes_on_device),
             FACTOR(runner, sum->a.factor), FACTOR(runner, sum->b.factor), NUMBER(runner, scale),
             NUMBER(runner, limit), INT(list->count), INT(threads));
}

static c_acc_status find_pattern(struct runner *runner, const struct matrix *shape,
                                 const struct combination *sum, struct plan *plan,
                                 struct storage *result) {
  TRY(runner_prepare(runner, PATTERN_KERNELS | KERNEL_BIT(LINK_BLOCKS) | KERNEL_BIT(COMBINE)));
  TRY(link_blocks(runner, &sum->a, &sum->b, sum->selection, &plan->list));
  if (sum->eps > 0) TRY(screen(runner, shape, sum, &plan->list));
  const struct block_list kept = {
      .count = plan->list.count, .rows = plan->list.rows, .columns = plan->list.columns};
  return runner_assemble(runner, shape, &kept, result, &plan->places);
}

static c_acc_status store(struct runner *runner, const struct matrix *shape,
                          const struct combination *sum, const struct plan *plan,
                          const struct storage *result) {
  const struct linked_blocks *list = &plan->list;
  const int threads = runner_team_threads(runner, shape);
  c_acc_grid grid = runner_grid(runner, result->elements ? list->count : 0, threads);
  grid.groups[1] = groups_per_block(runner, result);
  return RUN(runner, KERNEL_COMBINE, grid, ARRAY(list->rows), ARRAY(list->columns),
             ARRAY(list->a_links), ARRAY(list->b_links), ARRAY(sum->a.storage.values),
             ARRAY(sum->b.storage.values), ARRAY(shape->rows.sizes_on_device),
             ARRAY(shape->columns.sizes_on_device), ARRAY(plan->places), ARRAY(result->offsets),
             ARRAY(result->values), FACTOR(runner, sum->a.factor), FACTOR(runner, sum->b.factor),
             INT(list->count), INT(threads));
}

c_acc_status combine(struct runner *runner, const struct matrix *shape,
                     const struct combination *combination, struct storage *result) {
  struct plan plan;
  TRY(find_pattern(runner, shape, combination, &plan, result));
  return store(runner, shape, combination, &plan, result);
}

c_acc_status filter(struct runner *runner, const struct matrix *matrix, double eps,
                    struct storage *result) {
  const struct combination alone = {.a = stored_term(matrix), .eps = eps};
  struct plan plan;
  TRY(find_pattern(runner, matrix, &alone, &plan, result));
  if (result->blocks == matrix->storage.blocks) return C_ACC_SUCCESS;
  return store(runner, matrix, &alone, &plan, result);
}

c_acc_status scale_in_place(struct runner *runner, const struct storage *storage,
                            union scalar factor) {
  if (scalar_equals(runner->type, &factor, 1)) return C_ACC_SUCCESS;
  if (scalar_equals(runner->type, &factor, 0))
    return runner_copy(runner, storage->values, NULL,
                       (size_t)(storage->elements * type_bytes(runner->type)));
  return RUN(runner, KERNEL_SCALE,
             group_each(DIVIDE_UP(storage->elements, ARRAY_SPAN), runner->group_threads),
             ARRAY(storage->values), FACTOR(runner, factor), INT64(storage->elements));
}

static c_acc_status change_diagonal(struct runner *runner, const struct matrix *shape,
                                    const struct storage *storage, union scalar shift,
                                    int reading) {
  const int threads = runner_team_threads(runner, shape);
  return RUN(runner, KERNEL_CHANGE_DIAGONAL, runner_grid(runner, shape->rows.count, threads),
             ARRAY(storage->row_starts), ARRAY(storage->columns), ARRAY(storage->offsets),
             ARRAY(storage->values), ARRAY(shape->rows.sizes_on_device), FACTOR(runner, shift),
             INT(reading), INT(shape->rows.count), INT(threads));
}

c_acc_status shift_diagonal(struct runner *runner, const struct matrix *shape,
                            const struct storage *storage, union scalar shift) {
  return change_diagonal(runner, shape, storage, shift, 0);
}

c_acc_status mirror_diagonal(struct runner *runner, const struct matrix *shape,
                             const struct storage *storage) {
  return change_diagonal(runner, shape, storage, (union scalar){0},
                         whole_term(shape, C_BSM_NONE).reading);
}
