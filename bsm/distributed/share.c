#include "share.h"

#include "common/status.h"
#include "marks.h"

/* Some of the rows, or of the columns. They keep their sequence, so a triangle stays one. */
struct numbering {
  int64_t *lines; /* in host memory */
  const int64_t *lines_on_device;
  struct partition partition;
  struct order *order;
};

/* A share in its own numbering. The call does not hold its partitions, orders and bandings. */
struct compact {
  struct numbering rows, inner, columns;
  struct matrix a, b, c;
};

static void numbering_destroy(struct numbering *numbering) {
  partition_destroy(&numbering->partition);
  order_release(numbering->order);
}

static int by_key(const void *left, const void *right) {
  const uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
  return (one > other) - (one < other);
}

/* The half of a triangle that is computed is the one that this rank keeps. */
static c_acc_status order_lines(struct call *call, const struct distribution *distribution,
                                bool is_triangle, struct numbering *numbering) {
  const int32_t count = numbering->partition.count;
  routing plan = routing_of(call);
  plan.lines = distribution->count;
  uint64_t *keys = NULL;
  TRY(ALLOCATE_ON_HOST(call, keys, count));
  numbering->order = order_new(count, 0);
  if (!numbering->order) return FAIL_NO_HOST_MEMORY();
  for (int32_t at = 0; at < count; ++at) {
    const int place = distribution->places[numbering->lines[at]];
    keys[at] = (uint64_t)(is_triangle ? turn_of(plan, place) : place) << 32 | (uint64_t)at;
  }
  qsort(keys, (size_t)count, sizeof *keys, by_key);
  for (int32_t at = 0; at < count; ++at) numbering->order->sequence[at] = (int32_t)keys[at];
  return C_ACC_SUCCESS;
}

/* The rows or the columns of some blocks. */
struct axis {
  const struct storage *blocks;
  const int32_t *lines;
};

static c_acc_status number_lines(struct runner *runner, const struct partition *whole,
                                 const struct axis *axes, int axis_count,
                                 struct numbering *numbering) {
  struct call *call = &runner->call;
  struct marks marks;
  const int32_t *levels = NULL;
  int32_t count = 0, *sizes = NULL;
  TRY(marks_begin(runner, whole->count, &marks));
  for (int i = 0; i < axis_count; ++i)
    TRY(marks_raise(runner, &marks, axes[i].blocks, axes[i].lines, NULL, 0));
  TRY(marks_read(runner, &marks, &levels));
  for (int32_t line = 0; line < whole->count; ++line) count += levels[line] != 0;
  TRY(ALLOCATE_ON_HOST(call, numbering->lines, count));
  TRY(ALLOCATE_ON_HOST(call, sizes, count));
  for (int32_t line = 0, at = 0; at < count; ++line) {
    if (!levels[line]) continue;
    numbering->lines[at] = line;
    sizes[at++] = whole->sizes[line];
  }
  TRY(runner_write(runner, numbering->lines, (size_t)count * sizeof(int64_t),
                   &numbering->lines_on_device));
  TRY(partition_create(call, "sizes", sizes, count, &numbering->partition));
  /* The kernels that suit the whole matrix are compiled once, and not for each share. */
  partition_pose_as(&numbering->partition, whole);
  return C_ACC_SUCCESS;
}

static c_acc_status number_all(struct runner *runner, const struct share *share,
                               struct compact *compact) {
  struct call *call = &runner->call;
  const struct product *product = share->product;
  const struct storage *a = &share->a, *b = &share->b, *c = &share->c;
  const struct axis outer[] = {{a, a->rows}, {c, c->rows}, {b, b->columns}, {c, c->columns}};
  const struct axis inner[] = {{a, a->columns}, {b, b->rows}};
  const bool is_triangle = product_is_triangle(product);
  TRY(number_lines(runner, &product->c->rows, outer, is_triangle ? 4 : 2, &compact->rows));
  TRY(order_lines(call, share->rows, is_triangle, &compact->rows));
  TRY(number_lines(runner, product->b.rows, inner, 2, &compact->inner));
  if (share->inner) TRY(order_lines(call, share->inner, false, &compact->inner));
  if (is_triangle) return C_ACC_SUCCESS;
  TRY(number_lines(runner, &product->c->columns, outer + 2, 2, &compact->columns));
  return share->columns ? order_lines(call, share->columns, false, &compact->columns)
                        : C_ACC_SUCCESS;
}

static c_acc_status renumber(struct runner *runner, const struct numbering *numbering,
                             bool goes_back, const int32_t *from, int32_t *to, int64_t count) {
  return RUN(runner, KERNEL_RENUMBER, runner_grid(runner, count, 1), ARRAY(from), ARRAY(to),
             ARRAY(numbering->lines_on_device), INT(numbering->partition.count), INT(goes_back),
             INT(count));
}

/* Makes a storage of blocks in any order, whose values stay where they are. */
static c_acc_status index_in_place(struct runner *runner, const struct matrix *shape,
                                   const struct storage *blocks, struct storage *storage) {
  const struct matrix sizes = {.type = INDEX_ONLY, .rows = shape->rows, .columns = shape->columns};
  const struct block_list list = {
      .count = blocks->blocks, .rows = blocks->rows, .columns = blocks->columns};
  int32_t *places = NULL;
  TRY(runner_assemble(runner, &sizes, &list, storage, &places));
  storage->values = blocks->values;
  return RUN(runner, KERNEL_PLACE_OFFSETS, runner_grid(runner, list.count, 1), ARRAY(list.rows),
             ARRAY(places), ARRAY(blocks->offsets), ARRAY(storage->offsets), INT(list.count));
}

static c_acc_status make_matrix(struct runner *runner, const struct numbering *rows,
                                const struct numbering *columns, const struct storage *blocks,
                                struct matrix *matrix) {
  struct call *call = &runner->call;
  const size_t mark = call->holding_count;
  struct storage renumbered = *blocks;
  matrix->type = runner->type;
  matrix->rows = rows->partition;
  matrix->columns = columns->partition;
  TRY(ALLOCATE(call, renumbered.rows, blocks->blocks));
  TRY(ALLOCATE(call, renumbered.columns, blocks->blocks));
  TRY(renumber(runner, rows, false, blocks->rows, renumbered.rows, blocks->blocks));
  TRY(renumber(runner, columns, false, blocks->columns, renumbered.columns, blocks->blocks));
  TRY(index_in_place(runner, matrix, &renumbered, &matrix->storage));
  return storage_keep_only(call, mark, &matrix->storage);
}

static c_acc_status sum_row_blocks(struct runner *runner, const uint32_t *row_blocks,
                                   const struct numbering *rows, const int64_t **on_device) {
  const int32_t count = rows->partition.count;
  int64_t *starts = NULL;
  TRY(ALLOCATE_ON_HOST(&runner->call, starts, count + 1));
  starts[0] = 0;
  for (int32_t at = 0; at < count; ++at) starts[at + 1] = starts[at] + row_blocks[rows->lines[at]];
  return runner_write(runner, starts, (size_t)(count + 1) * sizeof *starts, on_device);
}

static void add_report(c_bsm_report *sum, const c_bsm_report *part) {
  sum->flops += part->flops;
  sum->computed_flops += part->computed_flops;
  sum->order_seconds += part->order_seconds;
  sum->pack_seconds += part->pack_seconds;
  sum->pattern_seconds += part->pattern_seconds;
  sum->arithmetic_seconds += part->arithmetic_seconds;
  sum->filter_seconds += part->filter_seconds;
}

static c_acc_status multiply(struct runner *runner, const struct share *share,
                             struct compact *compact, struct outcome *outcome) {
  struct call *call = &runner->call;
  struct product local = *share->product;
  const struct numbering *rows = &compact->rows, *inner = &compact->inner;
  const struct numbering *columns = product_is_triangle(&local) ? rows : &compact->columns;
  TRY(product_end_phase(call, &local, outcome, NULL));
  TRY(number_all(runner, share, compact));
  TRY(make_matrix(runner, rows, inner, &share->a, &compact->a));
  TRY(make_matrix(runner, inner, columns, &share->b, &compact->b));
  TRY(make_matrix(runner, rows, columns, &share->c, &compact->c));
  compact->c.symmetry = local.c->symmetry;
  local.a = (struct operand){&compact->a, .rows = &compact->a.rows, .columns = &compact->a.columns};
  local.b = (struct operand){&compact->b, .rows = &compact->b.rows, .columns = &compact->b.columns};
  local.c = &compact->c;
  local.inner_order = inner->order;
  if (share->row_blocks)
    TRY(sum_row_blocks(runner, share->row_blocks, rows, &local.whole_row_starts));
  TRY(product_end_phase(call, &local, outcome, &outcome->report.order_seconds));
  TRY(runner_multiply(runner, &local, rows->order, columns->order, outcome));

  const struct storage *result = &outcome->storage;
  TRY(renumber(runner, rows, true, result->rows, result->rows, result->blocks));
  return renumber(runner, columns, true, result->columns, result->columns, result->blocks);
}

c_acc_status share_multiply(struct runner *runner, const struct share *share, c_bsm_report *report,
                            struct storage *result) {
  struct call *call = &runner->call;
  const size_t mark = call->holding_count;
  struct compact compact = {0};
  struct outcome outcome = {0};
  const c_acc_status status = multiply(runner, share, &compact, &outcome);
  matrix_free_bandings(&compact.a, call->stream);
  matrix_free_bandings(&compact.b, call->stream);
  numbering_destroy(&compact.rows);
  numbering_destroy(&compact.inner);
  numbering_destroy(&compact.columns);
  TRY(status);
  add_report(report, &outcome.report);
  *result = outcome.storage;
  result->row_starts = NULL;
  return storage_keep_only(call, mark, result);
}

static c_acc_status join_several(struct runner *runner, const struct matrix *shape,
                                 const struct storage *results, int count, struct storage *joined) {
  struct block_list all = {0};
  int32_t *rows = NULL, *columns = NULL, *places = NULL;
  for (int i = 0; i < count; ++i) all.count += results[i].blocks;
  TRY(check_list_length(all.count));
  TRY(ALLOCATE(&runner->call, rows, all.count));
  TRY(ALLOCATE(&runner->call, columns, all.count));
  all.rows = rows;
  all.columns = columns;
  for (int i = 0; i < count; rows += results[i].blocks, columns += results[i].blocks, ++i) {
    const size_t bytes = (size_t)results[i].blocks * sizeof *rows;
    TRY(runner_copy(runner, rows, results[i].rows, bytes));
    TRY(runner_copy(runner, columns, results[i].columns, bytes));
  }
  TRY(runner_assemble(runner, shape, &all, joined, &places));
  for (int i = 0; i < count; places += results[i++].blocks)
    TRY(gather(runner, shape, &results[i], places, joined, 0));
  return C_ACC_SUCCESS;
}

/* A single result is sorted already, and so its values stay where they are. */
c_acc_status shares_join(struct runner *runner, const struct matrix *shape,
                         const struct storage *results, int count, struct storage *joined) {
  const size_t mark = runner->call.holding_count;
  TRY(count == 1 ? index_in_place(runner, shape, results, joined)
                 : join_several(runner, shape, results, count, joined));
  for (int i = 0; i < count; ++i) {
    struct storage rest = results[i];
    if (count == 1) rest.values = NULL;
    TRY(storage_free(&runner->call, &rest));
  }
  return storage_keep_only(&runner->call, mark, joined);
}
