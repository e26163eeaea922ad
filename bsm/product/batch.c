#include "batch.h"

#include "bsm/device/teams.h"
#include "common/status.h"
#include "tiling.h"

/* Where the arithmetic works and what it writes, in device memory. */
struct batch {
  const struct plan *plan;
  c_tile *live_tiles;
  int64_t *destinations;
  int32_t *rows, *columns;
  int64_t *offsets;
  int32_t *next_tile; /* the staged kernel's counter */
  void *values;
  int64_t blocks, elements;
};

static int64_t value_bytes(const struct job *job, const struct plan *plan) {
  return plan->totals[TILE_ELEMENTS] * type_bytes(job->product->type);
}

int64_t batch_bytes(const struct job *job, const struct plan *plan) {
  enum { INDEX_BYTES = 28 }; /* for each block, here and in assemble_pattern */
  return value_bytes(job, plan) + plan->totals[TILE_BLOCKS] * INDEX_BYTES;
}

static c_acc_status list_blocks(struct job *job, struct batch *batch) {
  struct launcher *launcher = &job->launcher;
  struct call *call = launcher->call;
  const struct plan *plan = batch->plan;
  const struct banding *rows = job->a.banding, *columns = job->b.banding;
  const int64_t live = plan->totals[TILE_IS_LIVE], blocks = batch->blocks;
  TRY(ALLOCATE(call, batch->live_tiles, live));
  TRY(ALLOCATE(call, batch->destinations, live * DESTINATION_PITCH(plan->shape)));
  TRY(ALLOCATE(call, batch->rows, blocks));
  TRY(ALLOCATE(call, batch->columns, blocks));
  TRY(ALLOCATE(call, batch->offsets, blocks));
  TRY(ALLOCATE(call, batch->next_tile, 1));
  TRY(LAUNCH(launcher, KERNEL_LIST_BLOCKS, plan_grid(plan), ARRAY(rows->bands),
             ARRAY(columns->bands), ARRAY(plan->tiles), ARRAY(plan->wanted), ARRAY(plan->turns),
             ARRAY(plan->measures), ARRAY(batch->live_tiles), ARRAY(batch->destinations),
             ARRAY(batch->rows), ARRAY(batch->columns), ARRAY(batch->offsets),
             ARRAY(batch->next_tile), VALUE(plan->shape)));
  if (!rows->has_cut_blocks && !columns->has_cut_blocks) return C_ACC_SUCCESS;
  return LAUNCH(launcher, KERNEL_LINK_PIECES, plan_grid(plan), ARRAY(rows->bands),
                ARRAY(columns->bands), ARRAY(plan->tiles), ARRAY(plan->wanted), ARRAY(plan->turns),
                ARRAY(plan->measures), ARRAY(job->tile_starts), ARRAY(rows->piece_starts),
                ARRAY(rows->piece_places), ARRAY(columns->piece_starts),
                ARRAY(columns->piece_places), ARRAY(batch->destinations), VALUE(plan->shape));
}

/* The arithmetic can apply the filter itself if each warp has a whole block with nothing to add,
 * and if the threshold's square is far from the ends of the range. Returns that square, or 0. */
static double least_squares(const struct job *job) {
  const struct product *product = job->product;
  const double least = product->eps / scalar_magnitude(product->type, &product->alpha);
  const bool has_whole_blocks = job->launcher.variant.tiling.has_whole_strips && job->slabs == 1 &&
                                !job->a.banding->has_cut_blocks && !job->b.banding->has_cut_blocks;
  return product_drops(product) && has_whole_blocks && !job->old_rows && least > 1e-130 &&
                 least < 1e150
             ? least * least
             : 0;
}

static c_acc_status multiply(struct job *job, struct batch *batch) {
  struct launcher *launcher = &job->launcher;
  struct call *call = launcher->call;
  struct tiling *tiling = &launcher->variant.tiling;
  const struct plan *plan = batch->plan;
  if (plan->totals[TILE_INFINITIES] && tiling->has_finite_operands) {
    tiling->has_finite_operands = false;
    launcher->kernels[tiling_kernel(tiling)] = NULL;
  }
  const int64_t tiles = plan->totals[TILE_IS_LIVE];
  const int64_t groups =
      tiling->producers ? MIN(tiles, call->info.compute_units * tiling->groups) : tiles;
  TRY(call_allocate(call, C_ACC_MEMORY_DEVICE, (size_t)value_bytes(job, plan), &batch->values));
  return LAUNCH(launcher, tiling_kernel(tiling), group_each(groups, tiling_threads(tiling)),
                ARRAY(job->a.banding->bands), ARRAY(job->b.banding->bands),
                ARRAY(batch->live_tiles), ARRAY(batch->destinations), ARRAY(plan->steps),
                ARRAY(plan->masks), ARRAY(job->a.panels.sources), ARRAY(job->b.panels.sources),
                ARRAY(job->a.packed), ARRAY(job->b.packed), ARRAY(batch->values),
                ARRAY(batch->rows), ARRAY(batch->next_tile), ELEMENT(launcher, job->product->alpha),
                MAGNITUDE(launcher, least_squares(job)), VALUE(plan->shape), INT(tiles));
}

static c_acc_status filter_new_blocks(struct job *job, const struct batch *batch) {
  struct launcher *launcher = &job->launcher;
  const struct product *product = job->product;
  const struct matrix *c = product->c;
  const bool drops = product_drops(product) && least_squares(job) == 0;
  if (!drops && !job->old_rows) return C_ACC_SUCCESS;
  const int threads = team_threads(&c->rows, &c->columns, 1);
  return LAUNCH(launcher, KERNEL_FILTER_NEW, team_each(batch->blocks, threads), ARRAY(batch->rows),
                ARRAY(batch->columns), ARRAY(batch->offsets), ARRAY(batch->values),
                ARRAY(c->rows.sizes_on_device), ARRAY(c->columns.sizes_on_device),
                ARRAY(c->storage.row_starts), ARRAY(c->storage.columns), ARRAY(c->storage.offsets),
                ARRAY(product_adds(product) ? c->storage.values : NULL), ARRAY(job->old_rows),
                ELEMENT(launcher, product->beta), MAGNITUDE(launcher, drops ? product->eps : 0),
                INT(batch->blocks), INT(threads), INT(c->symmetry));
}

static struct block_list list_of(const struct batch *batch) {
  return (struct block_list){
      batch->blocks, batch->rows, batch->columns, batch->offsets, batch->values, NULL, 0};
}

/* Replaces the slabs' shares of each block by their sum. They are listed in the order of k. */
static c_acc_status sum_slabs(struct job *job, struct batch *batch) {
  const struct block_list shares = list_of(batch);
  struct storage sums;
  int32_t *places = NULL;
  TRY(assemble_pattern(&job->launcher, job->product->c, &shares, &sums, &places));
  TRY(sum_blocks(&job->launcher, job->product->c, &shares, places, &sums));
  *batch = (struct batch){.rows = sums.rows,
                          .columns = sums.columns,
                          .offsets = sums.offsets,
                          .values = sums.values,
                          .blocks = sums.blocks,
                          .elements = sums.elements};
  return C_ACC_SUCCESS;
}

c_acc_status batch_compute(struct job *job, const struct plan *plan, struct block_list *computed) {
  struct batch batch = {
      .plan = plan, .blocks = plan->totals[TILE_BLOCKS], .elements = plan->totals[TILE_ELEMENTS]};
  TRY(list_blocks(job, &batch));
  TRY(END_PHASE(job, pattern_seconds));
  TRY(multiply(job, &batch));
  if (job->slabs > 1) TRY(sum_slabs(job, &batch));
  TRY(END_PHASE(job, arithmetic_seconds));
  *computed = list_of(&batch);
  if (!product_drops(job->product)) computed->elements = batch.elements;
  return filter_new_blocks(job, &batch);
}

c_acc_status filter_old_blocks(struct job *job, struct block_list *kept) {
  struct launcher *launcher = &job->launcher;
  const struct product *product = job->product;
  const struct matrix *c = product->c;
  *kept = (struct block_list){
      c->storage.blocks, job->old_rows, c->storage.columns, c->storage.offsets, NULL, NULL, 0};
  if (product_adds(product)) {
    kept->values = c->storage.values;
    kept->scale = &product->beta;
  }
  if (!product_drops(product)) return C_ACC_SUCCESS;
  const int threads = team_threads(&c->rows, &c->columns, 1);
  return LAUNCH(launcher, KERNEL_FILTER_OLD, team_each(kept->count, threads), ARRAY(kept->rows),
                ARRAY(kept->columns), ARRAY(kept->offsets), ARRAY(kept->values),
                ARRAY(c->rows.sizes_on_device), ARRAY(c->columns.sizes_on_device),
                MAGNITUDE(launcher, scalar_magnitude(product->type, &product->beta)),
                MAGNITUDE(launcher, product->eps), INT(kept->count), INT(threads));
}
