#include "plan.h"

#include "bsm/device/scan.h"
#include "common/status.h"

#include <string.h>

/* So many threads share the panels of B that one panel of A meets. */
static int pair_threads(const struct job *job) {
  const int64_t mean = job->b.panels.count / MAX(1, job->product->b.rows->count);
  int threads = 1;
  while (threads < 32 && threads < mean) threads *= 2;
  return threads;
}

/* The tables of half.h, or NULL. */
static const int32_t *if_triangle(const struct job *job, const int32_t *table) {
  return product_is_triangle(job->product) ? table : NULL;
}

#define HALF_ARGUMENTS(job)                                                                        \
  ARRAY(if_triangle(job, (job)->b.banding->piece_starts)),                                         \
      ARRAY(if_triangle(job, (job)->b.banding->piece_places))

c_acc_status plan_count_tiles(struct job *job) {
  struct launcher *launcher = &job->launcher;
  const struct panels *a = &job->a.panels, *b = &job->b.panels;
  const int bands = job->row_bands;
  const int64_t *totals = NULL;
  TRY(ALLOCATE(launcher->call, job->tile_starts, 2 * (bands + 1)));
  job->step_starts = job->tile_starts + bands + 1;
  if (job->is_dense) {
    job->tiles = (int64_t)bands * job->b.banding->count;
    job->steps = job->tiles * job->product->b.rows->count;
    return C_ACC_SUCCESS;
  }
  TRY(LAUNCH(launcher, KERNEL_COUNT_TILES, group_each(bands, launcher->variant.wide_threads),
             ARRAY(a->starts), ARRAY(a->keys), ARRAY(a->largest), ARRAY(b->starts), ARRAY(b->keys),
             ARRAY(b->largest), ARRAY(job->tile_starts), ARRAY(job->a.banding->bands),
             HALF_ARGUMENTS(job), MAGNITUDE(launcher, job->product->eps), INT(pair_threads(job)),
             INT(job->b.banding->count), INT(job->slabs)));
  TRY(scan(launcher, job->tile_starts, bands, 2, launcher->totals));
  TRY(read_totals(launcher, 2, &totals));
  job->tiles = totals[0];
  job->steps = totals[1];
  return C_ACC_SUCCESS;
}

c_acc_status plan_fetch_starts(const struct job *job, int64_t *starts) {
  const int bands = job->row_bands;
  if (!job->is_dense)
    return c_acc_copy_to_host(starts, job->tile_starts, 2 * (size_t)(bands + 1) * sizeof *starts,
                              job->launcher.call->stream);
  for (int at = 0; at <= bands; ++at) {
    starts[at] = job->tiles / bands * at;
    starts[bands + 1 + at] = job->steps / bands * at;
  }
  return C_ACC_SUCCESS;
}

int64_t plan_bytes(const struct job *job, int64_t tiles, int64_t steps) {
  const batch_shape shape = {.row_members = job->a.banding->members,
                             .column_members = job->b.banding->members};
  const size_t members = (size_t)shape.row_members;
  const size_t tile_bytes = 2 * sizeof(c_tile) + members * sizeof(uint16_t) + sizeof(int32_t) +
                            (size_t)(TILE_MEASURES + DESTINATION_PITCH(shape)) * sizeof(int64_t);
  const size_t step_bytes = sizeof(uint64_t) + sizeof(tile_step) + members * sizeof(uint32_t);
  return tiles * (int64_t)tile_bytes + steps * (int64_t)step_bytes;
}

/* Writes the tiles and their turns. `unsorted` gets each tile's pairs of panels. */
static c_acc_status list_tiles(struct job *job, const struct plan *plan, uint64_t *unsorted) {
  struct launcher *launcher = &job->launcher;
  const struct panels *a = &job->a.panels, *b = &job->b.panels;
  const batch_shape *shape = &plan->shape;
  const int64_t depth = job->product->b.rows->count;
  if (job->is_dense)
    return LAUNCH(launcher, KERNEL_DENSE_TILES, thread_each(shape->tiles * depth),
                  ARRAY(job->tile_starts), ARRAY(plan->tiles), ARRAY(unsorted), ARRAY(plan->turns),
                  VALUE(*shape), INT(job->b.banding->count), INT(depth));
  TRY(c_acc_fill(plan->tiles, 0, (size_t)shape->tiles * sizeof *plan->tiles,
                 launcher->call->stream));
  TRY(LAUNCH(launcher, KERNEL_LIST_TILES,
             group_each(shape->end_band - shape->first_band, launcher->variant.wide_threads),
             ARRAY(a->starts), ARRAY(a->keys), ARRAY(a->largest), ARRAY(b->starts), ARRAY(b->keys),
             ARRAY(b->largest), ARRAY(job->tile_starts), ARRAY(job->step_starts),
             ARRAY(plan->tiles), ARRAY(unsorted), ARRAY(job->a.banding->bands), HALF_ARGUMENTS(job),
             MAGNITUDE(launcher, job->product->eps), INT(pair_threads(job)),
             INT(job->b.banding->count), INT(job->slabs), INT(shape->first_band)));
  return LAUNCH(launcher, KERNEL_ORDER_TILES, thread_each(shape->tiles), ARRAY(plan->tiles),
                ARRAY(job->tile_starts), ARRAY(plan->turns), VALUE(*shape));
}

static c_acc_status plan_steps(struct job *job, const struct plan *plan, const uint64_t *unsorted) {
  struct launcher *launcher = &job->launcher;
  const struct product *product = job->product;
  const struct panels *a = &job->a.panels;
  const struct storage *old = &product->c->storage;
  const enum old_blocks old_blocks = product->keeps_pattern  ? OLD_KEPT
                                     : product_adds(product) ? OLD_ADDED
                                                             : OLD_IGNORED;
  /* One slab does not know all products of a block. */
  const double least_bound =
      job->slabs == 1 && product_drops(product) ? SURELY_DROPPED * product->eps : 0;
  return LAUNCH(launcher, KERNEL_PLAN_STEPS, plan_grid(plan), ARRAY(job->a.banding->bands),
                ARRAY(job->b.banding->bands), ARRAY(plan->tiles), ARRAY(unsorted), ARRAY(a->starts),
                ARRAY(a->keys), ARRAY(a->weights), ARRAY(job->b.panels.weights),
                ARRAY(product->b.rows->sizes_on_device), ARRAY(job->a.row_starts),
                ARRAY(old->row_starts), ARRAY(old->columns), ARRAY(plan->steps), ARRAY(plan->masks),
                ARRAY(plan->wanted), ARRAY(plan->turns), ARRAY(plan->measures), HALF_ARGUMENTS(job),
                MAGNITUDE(launcher, product->eps), MAGNITUDE(launcher, least_bound),
                VALUE(plan->shape), INT(old_blocks));
}

c_acc_status plan_make(struct job *job, int first_band, int end_band, int64_t tiles, int64_t steps,
                       struct plan *plan) {
  struct launcher *launcher = &job->launcher;
  struct call *call = launcher->call;
  const int members = job->a.banding->members;
  *plan = (struct plan){
      .shape = {first_band, end_band, (int)tiles, members, job->b.banding->members, job->slabs}};
  uint64_t *unsorted = NULL;
  const int64_t *totals = NULL;
  TRY(ALLOCATE(call, plan->tiles, tiles));
  TRY(ALLOCATE(call, unsorted, steps));
  TRY(ALLOCATE(call, plan->turns, tiles));
  TRY(list_tiles(job, plan, unsorted));
  TRY(ALLOCATE(call, plan->steps, steps));
  TRY(ALLOCATE(call, plan->masks, steps * members));
  TRY(ALLOCATE(call, plan->wanted, tiles * members));
  TRY(ALLOCATE(call, plan->measures, TILE_MEASURES * (tiles + 1)));
  TRY(plan_steps(job, plan, unsorted));
  TRY(scan(launcher, plan->measures, tiles, TILE_MEASURES, launcher->totals));
  TRY(read_totals(launcher, TILE_MEASURES, &totals));
  memcpy(plan->totals, totals, sizeof plan->totals);
  return call_free(call, unsorted);
}
