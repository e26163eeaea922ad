#include "batches.h"

#include "bands.h"
#include "batch.h"
#include "common/status.h"
#include "operands.h"
#include "tiling.h"
#include "unfold.h"

#include <stdio.h>

enum {
  LEAST_WORKSPACE = 64 << 20,
  MOST_STEPS = 1 << 30, /* in a batch; the kernels count them in an int */
  MOST_DENSE_STEPS = 1 << 18,
  LEAST_SLAB_OCTETS = 32 /* of k, in eights */
};

struct batches {
  struct job job;
  int64_t workspace;
  int64_t *tile_starts, *step_starts; /* on the host; NULL while one batch may do */
  double block_share; /* the last batch's bytes of blocks for each byte of its plan */

  struct block_list *lists; /* that the result is made of */
  int list_count;
};

static int64_t full_blocks(const struct matrix *matrix) {
  return matrix_full_blocks(matrix, matrix->storage.blocks);
}

/* Unless the client says otherwise, the workspace is in proportion to the operands. It must leave
 * room for their packed copies and the result, but a small product would take less time than
 * asking the device for its free memory. */
static c_acc_status choose_workspace(const struct call *call, const struct product *product,
                                     int64_t *workspace) {
  const struct matrix *a = product->a.matrix, *b = product->b.matrix;
  const double operands =
      storage_bytes((double)full_blocks(a), matrix_full_elements(a), product->type) +
      storage_bytes((double)full_blocks(b), matrix_full_elements(b), product->type);
  const double wanted = MAX(1.5 * operands, LEAST_WORKSPACE);
  uint64_t available = call->info.memory_bytes;
  if (!product->workspace_bytes && wanted > (double)available / 16)
    TRY(c_acc_device_memory(call->device, &available));
  *workspace = product->workspace_bytes ? (int64_t)MIN(product->workspace_bytes, INT64_MAX)
                                        : (int64_t)MIN(wanted, (double)available / 3);
  return C_ACC_SUCCESS;
}

/* A small C has too few tiles to fill the device, so a long k is cut into slabs. Their number does
 * not depend on the workspace, since it decides the order of the sums. */
static int count_slabs(const struct job *job) {
  const struct operand *a = &job->product->a, *b = &job->product->b;
  const int64_t units = job->launcher.call->info.compute_units;
  const int64_t tiles = (int64_t)job->a.banding->count * job->b.banding->count;
  if (tiles >= units) return 1;
  const int64_t steps = MIN(b->rows->count, MIN(full_blocks(a->matrix) / job->a.banding->count,
                                                full_blocks(b->matrix) / job->b.banding->count));
  const int64_t depth = steps * MAX(1, b->rows->octets / b->rows->count);
  return (int)MAX(1, MIN(MIN(4 * units / tiles, steps), depth / LEAST_SLAB_OCTETS));
}

static c_acc_status add_list(struct batches *batches, struct block_list list) {
  struct block_list *lists =
      realloc(batches->lists, (size_t)(batches->list_count + 1) * sizeof list);
  if (!lists) return FAIL_NO_HOST_MEMORY();
  batches->lists = lists;
  lists[batches->list_count++] = list;
  return C_ACC_SUCCESS;
}

static c_acc_status fetch_starts(struct batches *batches) {
  const struct job *job = &batches->job;
  const size_t count = (size_t)job->row_bands + 1;
  if (batches->tile_starts) return C_ACC_SUCCESS;
  batches->tile_starts = malloc(2 * count * sizeof(int64_t));
  if (!batches->tile_starts) return FAIL_NO_HOST_MEMORY();
  batches->step_starts = batches->tile_starts + count;
  return plan_fetch_starts(job, batches->tile_starts);
}

/* Some bands, and what they hold. */
struct span {
  int first, end;
  int64_t tiles, steps;
};

static bool is_countable(const struct job *job, struct span span) {
  return span.steps <= MOST_STEPS &&
         span.tiles * job->a.banding->members * job->b.banding->members <= MOST_BATCH_BLOCKS;
}

static bool is_likely_to_fit(const struct batches *batches, struct span span) {
  const double plan = (double)plan_bytes(&batches->job, span.tiles, span.steps);
  return is_countable(&batches->job, span) &&
         plan * (1 + batches->block_share) <= (double)batches->workspace;
}

/* Extends the span by the fewest bands that hold whole blocks. */
static struct span extend(const struct batches *batches, struct span span) {
  const struct job *job = &batches->job;
  do span.end += job->slabs;
  while (span.end < job->row_bands && job->a.banding->continues_block[span.end / job->slabs]);
  span.tiles = batches->tile_starts[span.end] - batches->tile_starts[span.first];
  span.steps = batches->step_starts[span.end] - batches->step_starts[span.first];
  return span;
}

/* The most bands from `first` on that are likely to fit. Sets *is_least if it cannot shrink. */
static c_acc_status choose_span(struct batches *batches, int first, struct span *span,
                                bool *is_least) {
  const struct job *job = &batches->job;
  const int bands = job->row_bands;
  *span = (struct span){0, bands, job->tiles, job->steps};
  *is_least = false;
  if (first == 0 && is_likely_to_fit(batches, *span)) return C_ACC_SUCCESS;
  TRY(fetch_starts(batches));
  *span = extend(batches, (struct span){.first = first, .end = first});
  *is_least = true;
  for (; span->end < bands && is_likely_to_fit(batches, extend(batches, *span)); *is_least = false)
    *span = extend(batches, *span);
  if (is_countable(job, *span)) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNSUPPORTED,
              "a few rows of the product have more than %d steps or %d blocks", MOST_STEPS,
              MOST_BATCH_BLOCKS);
}

/* Only a plan tells how large its blocks are. If they do not fit, fewer bands are planned. */
static c_acc_status plan_next(struct batches *batches, int first, struct plan *plan) {
  struct job *job = &batches->job;
  struct call *call = job->launcher.call;
  for (;;) {
    struct span span;
    bool is_least = false;
    TRY(choose_span(batches, first, &span, &is_least));
    const size_t mark = call->holding_count;
    TRY(plan_make(job, span.first, span.end, span.tiles, span.steps, plan));
    const int64_t planned = plan_bytes(job, span.tiles, span.steps),
                  blocks = batch_bytes(job, plan);
    batches->block_share = 1.125 * (double)blocks / (double)MAX(1, planned);
    if (is_least || planned + blocks <= batches->workspace) return C_ACC_SUCCESS;
    TRY(call_free_since(call, mark, NULL, 0));
  }
}

/* Frees all that a batch holds, but for its kept blocks. */
static c_acc_status set_aside(struct job *job, size_t mark, struct block_list *list) {
  if (product_drops(job->product)) TRY(compact_list(&job->launcher, job->product->c, list));
  return FREE_SINCE(job->launcher.call, mark, list->rows, list->columns, list->offsets,
                    list->values);
}

static c_acc_status run_batches(struct batches *batches) {
  struct job *job = &batches->job;
  struct call *call = job->launcher.call;
  c_bsm_report *report = &job->outcome->report;
  const int bands = job->row_bands;
  const uint64_t flops_each = (uint64_t)type_flops(job->product->type);
  for (int first = 0; first < bands;) {
    const size_t mark = call->holding_count;
    struct plan plan;
    struct block_list computed;
    TRY(plan_next(batches, first, &plan));
    first = plan.shape.end_band;
    report->flops += flops_each * (uint64_t)plan.totals[TILE_MULTIPLY_ADDS];
    report->computed_flops += flops_each * (uint64_t)plan.totals[TILE_COMPUTED_MULTIPLY_ADDS];
    TRY(batch_compute(job, &plan, &computed));
    if (first < bands) TRY(set_aside(job, mark, &computed));
    TRY(add_list(batches, computed));
    TRY(END_PHASE(job, filter_seconds));
  }
  return C_ACC_SUCCESS;
}

/* Plans the product once more, with nothing else in memory, to tell the client how large it is. */
static c_acc_status refuse_size(struct batches *batches, size_t mark) {
  struct job *job = &batches->job;
  struct call *call = job->launcher.call;
  char cause[512];
  snprintf(cause, sizeof cause, "%s", c_acc_error_message());
  double blocks = 0, elements = 0;
  for (struct plan plan = {0}; plan.shape.end_band < job->row_bands;) {
    TRY(call_free_since(call, mark, NULL, 0));
    TRY(plan_next(batches, plan.shape.end_band, &plan));
    blocks += (double)plan.totals[TILE_BLOCKS];
    elements += (double)plan.totals[TILE_ELEMENTS];
  }
  return FAIL(C_ACC_ERROR_OUT_OF_MEMORY,
              "the product needs %s%.0f bytes for its %.0f blocks, and as much again while it "
              "stores them: %s",
              product_drops(job->product) ? "up to " : "",
              storage_bytes(blocks, elements, job->product->type), blocks, cause);
}

static bool is_nearly_full(const struct matrix *matrix) {
  return 2 * full_blocks(matrix) >= (int64_t)matrix->rows.count * matrix->columns.count &&
         2 * matrix_full_elements(matrix) >=
             (double)matrix->rows.total * (double)matrix->columns.total;
}

static bool is_small_and_nearly_full(const struct job *job) {
  const struct product *product = job->product;
  const double steps =
      (double)job->a.banding->count * job->b.banding->count * product->b.rows->count;
  return steps <= MOST_DENSE_STEPS && is_nearly_full(product->a.matrix) &&
         is_nearly_full(product->b.matrix);
}

kernel_set product_kernels(const struct product *product, const struct tiling *tiling,
                           bool is_dense) {
  const bool unfolds =
      matrix_is_triangle(product->a.matrix) || matrix_is_triangle(product->b.matrix);
  return operand_kernels(is_dense) | plan_kernels(is_dense) | BATCH_KERNELS |
         (product_is_triangle(product) ? FOLD_KERNELS : ASSEMBLE_KERNELS) |
         (unfolds ? UNFOLD_KERNELS : 0) | (kernel_set)1 << tiling_kernel(tiling);
}

static c_acc_status get_bandings(struct job *job, const struct order *row_order,
                                 const struct order *column_order) {
  const struct product *product = job->product;
  const struct tiling *tiling = &job->launcher.variant.tiling;
  struct source {
    struct matrix *matrix;
    const struct partition *partition;
    const struct order *order;
  } rows = {product->a.matrix, product->a.rows, row_order},
    columns = {product->b.matrix, product->b.columns, column_order};
  if (product_is_triangle(product))
    rows = columns = order_is_better(column_order, row_order) ? columns : rows;
  job->a.banded = rows.matrix;
  job->b.banded = columns.matrix;
  TRY(bands_get(job->launcher.call, rows.matrix, rows.partition, rows.order,
                tiling_row_bands(tiling), &job->a.banding));
  return bands_get(job->launcher.call, columns.matrix, columns.partition, columns.order,
                   tiling_column_bands(tiling), &job->b.banding);
}

static c_acc_status prepare(struct job *job, const struct order *row_order,
                            const struct order *column_order) {
  struct launcher *launcher = &job->launcher;
  const struct tiling *tiling = &launcher->variant.tiling;
  TRY(get_bandings(job, row_order, column_order));
  job->slabs = count_slabs(job);
  job->row_bands = job->a.banding->count * job->slabs;
  job->is_dense = job->slabs == 1 && is_small_and_nearly_full(job);
  TRY(launcher_prepare(launcher, product_kernels(job->product, tiling, job->is_dense)));
  TRY(END_PHASE(job, order_seconds));
  TRY(operands_prepare(job));
  return plan_count_tiles(job);
}

static c_acc_status run(struct batches *batches, const struct order *row_order,
                        const struct order *column_order) {
  struct job *job = &batches->job;
  struct call *call = job->launcher.call;
  const struct product *product = job->product;
  const struct storage *old = &product->c->storage;
  if (product_adds(product) || (product->keeps_pattern && old->blocks)) {
    TRY(ALLOCATE(call, job->old_rows, old->blocks));
    TRY(c_acc_copy_on_device(job->old_rows, old->rows, (size_t)old->blocks * sizeof *old->rows,
                             call->stream));
  }
  if (product_multiplies(product)) {
    TRY(prepare(job, row_order, column_order));
    const size_t mark = call->holding_count;
    const c_acc_status status = job->tiles ? run_batches(batches) : C_ACC_SUCCESS;
    TRY(status == C_ACC_ERROR_OUT_OF_MEMORY ? refuse_size(batches, mark) : status);
    TRY(call_free(call, job->a.packed));
    TRY(call_free(call, job->b.packed));
  }
  if (job->old_rows) {
    struct block_list kept;
    TRY(filter_old_blocks(job, &kept));
    TRY(add_list(batches, kept));
  }
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the caller frees the lists */
  TRY(assemble(&job->launcher, product->c, batches->lists, batches->list_count,
               &job->outcome->storage));
  return END_PHASE(job, filter_seconds);
}

c_acc_status multiply_in_batches(struct call *call, const struct product *product,
                                 const struct tiling *tiling, const struct order *row_order,
                                 const struct order *column_order, struct outcome *outcome) {
  struct batches batches = {.job = {.product = product, .outcome = outcome}};
  TRY(choose_workspace(call, product, &batches.workspace));
  TRY(launcher_begin(call, product->type, &batches.job.launcher));
  batches.job.launcher.variant.tiling = *tiling;
  const c_acc_status status = run(&batches, row_order, column_order);
  bands_put_back(call, batches.job.a.banded, batches.job.a.banding, status == C_ACC_SUCCESS);
  bands_put_back(call, batches.job.b.banded, batches.job.b.banding, status == C_ACC_SUCCESS);
  free(batches.tile_starts);
  free(batches.lists);
  return status;
}
