/* Finds the tiles of a product, and plans their steps batch by batch. */
#ifndef BSM_PLAN_H
#define BSM_PLAN_H

#include "job.h"

static inline kernel_set plan_kernels(bool is_dense) {
  if (is_dense) return KERNEL_BIT(DENSE_TILES) | KERNEL_BIT(PLAN_STEPS);
  return KERNEL_BIT(COUNT_TILES) | KERNEL_BIT(LIST_TILES) | KERNEL_BIT(ORDER_TILES) |
         KERNEL_BIT(PLAN_STEPS);
}

/* The arrays are in device memory, and are those of bsm_plan_steps. */
struct plan {
  batch_shape shape;
  c_tile *tiles;
  tile_step *steps;
  uint32_t *masks;
  uint16_t *wanted;
  int32_t *turns;
  int64_t *measures;
  int64_t totals[TILE_MEASURES];
};

/* Sets the job's counts of tiles and steps. May block for the stream. */
c_acc_status plan_count_tiles(struct job *job);

/* Gives the host each band's first tile and the total, and then the same for the steps. */
c_acc_status plan_fetch_starts(const struct job *job, int64_t *starts);

/* The memory that the plan of so many tiles and steps takes, and their destinations. */
int64_t plan_bytes(const struct job *job, int64_t tiles, int64_t steps);

/* Plans the bands from `first_band` up to `end_band`, which have so many tiles and steps. Blocks
 * for the stream. */
c_acc_status plan_make(struct job *job, int first_band, int end_band, int64_t tiles, int64_t steps,
                       struct plan *plan);

/* A group for each tile, with a thread for each pair of members. */
static inline c_acc_grid plan_grid(const struct plan *plan) {
  return group_each(plan->shape.tiles, MAX(64, DIVIDE_UP(DESTINATION_PITCH(plan->shape), 32) * 32));
}

#endif
