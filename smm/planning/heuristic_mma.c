/* The constants come from sweeps on an H100. docs/performance.md explains the limits. */
#include "heuristic_mma.h"

#include "extent.h"
#include "registers.h"

#include <limits.h>
#include <math.h>

enum {
  SHORT_SHARE = 8, /* the whole device then stays within a few rows, whose blocks fit in L2 */
  SHORT_RUN = 3,   /* entries; reading further ahead delays each share's start too much */
  SHORT_STEPS = 3, /* up to it, the time goes to latency and not to loads */
  LONG_STEPS = 10, /* from it on, deep loads hide more latency than further warps do */
  SMALL_ENTRY_BYTES = 10 << 10, /* of A and B; past it, two stacks at once crowd L2 */
  MOST_SUMS = 25,               /* real fragments of C in a warp */
  LEAST_STAGED_WARPS = 8,
  MOST_WARPS_ALONG_EDGE = 8,
  COLUMN_PADDING_BYTES = 8 * 32, /* for a step of tiles that are cut from larger blocks */
  STAGE_PADDING_BYTES = 1536     /* with its half of what the hardware keeps for each group */
};

/* How a compute unit's registers are best spent. The first row that holds counts. */
static const struct occupancy {
  bool is_single;
  int most_sums, most_steps, warps, loaded_fragments;
} occupancies[] = {{false, 1, INT_MAX, 32, 8},          {false, 3, INT_MAX, 16, 32},
                   {false, 4, LONG_STEPS - 1, 16, 32},  {false, 9, SHORT_STEPS, 16, 24},
                   {false, 8, INT_MAX, 12, 36},         {false, 9, LONG_STEPS - 1, 12, 36},
                   {false, 16, LONG_STEPS - 1, 12, 32}, {false, 12, INT_MAX, 8, 72},
                   {false, 16, INT_MAX, 8, 64},         {false, 20, INT_MAX, 8, 56},
                   {false, MOST_SUMS, INT_MAX, 8, 46},  {true, 1, INT_MAX, 32, 8},
                   {true, 9, INT_MAX, 16, 36},          {true, 16, INT_MAX, 16, 32},
                   {true, MOST_SUMS, INT_MAX, 8, 48}};

static struct plan direct_plan(const struct problem *problem, const struct target *target,
                               struct extent extent) {
  const int parts = type_parts(problem->type), most_edge = parts == 1 && extent.steps > 1 ? 5 : 3;
  const bool is_single = type_is_single(problem->type), is_short = extent.steps <= SHORT_STEPS;
  struct plan plan = {.family = FAMILY_DIRECT,
                      .tile = TILE_MMA,
                      .rows = even_part(extent.rows, most_edge),
                      .columns = even_part(extent.columns, most_edge),
                      .share = LONG_SHARE,
                      .gather = 1};
  const int sums = parts * plan.rows * plan.columns;
  const struct occupancy *unit = occupancies;
  while (unit->is_single != is_single || unit->most_sums < sums || unit->most_steps < extent.steps)
    ++unit;
  /* For smaller blocks of C, prefetching and keeping runs whole cost more than they save. */
  if (sums > 4) plan.prefetch = target->has_bulk_copy, plan.reach = SHORT_RUN;

  /* Where no stack overlaps, only a warp's own loads hide its latency. */
  if (!target->has_early_start) {
    plan.groups = plan.overlap = plan.ahead = 1;
    plan.warps = sums <= 4 ? unit->warps : 8;
    set_loads(&plan, extent, (sums <= 4 ? unit->loaded_fragments : 96 - 2 * sums) / parts);
    return plan;
  }
  /* Where a stack is soon done, the next can take the place of one small group after another. */
  const bool is_brief = unit->warps == 16 && (is_single || (is_short && sums <= 4));
  plan.groups = !is_brief ? 1 : sums <= 4 ? 2 : 4;
  plan.warps = unit->warps / plan.groups;
  const int64_t entry_bytes =
      (int64_t)(problem->m + problem->n) * problem->k * type_bytes(problem->type);
  plan.overlap = is_short ? 3 : unit->warps >= 16 && entry_bytes <= SMALL_ENTRY_BYTES ? 2 : 1;
  set_loads(&plan, extent, unit->loaded_fragments / parts);
  /* A batch takes registers that the next stack's warps could use. */
  if (!problem->is_deterministic && sums <= 16 && (extent.steps >= SHORT_STEPS || sums <= 4))
    plan.batch = 1;
  return plan;
}

/* Cuts k into the fewest panels that leave room for two groups and enough warps on a compute unit.
 * Then it takes as many groups as fit. */
static void size_stages(struct plan *plan, const struct problem *problem,
                        const struct target *target, struct extent extent) {
  const int warps = plan->warps_m * plan->warps_n;
  const int most_groups = MIN(16, resident_warps(plan_registers(plan, problem, 1))) / warps;
  const int least_groups = MAX(1, MIN(most_groups, MAX(2, DIVIDE_UP(LEAST_STAGED_WARPS, warps))));
  const int height = MIN(problem->m, MMA_FRAGMENT_M * plan->warps_m * plan->rows),
            width = MIN(problem->n, MMA_FRAGMENT_N * plan->warps_n * plan->columns);
  const bool is_cut = height < problem->m || width < problem->n;
  const int step_bytes = MMA_FRAGMENT_K * (height + width) * type_bytes(problem->type) +
                         (is_cut ? COLUMN_PADDING_BYTES : 0),
            room = (int)target->shared_bytes / plan->stages;
  /* A B that is stored k x n may be padded by one step. */
  const int padding = STAGE_PADDING_BYTES + (problem->layout == C_SMM_B_NORMAL) * MMA_FRAGMENT_K *
                                                width * type_bytes(problem->type);
  const int steps = (room / least_groups - padding) / step_bytes;
  plan->depth = even_part(extent.steps, MIN(warps > 1 && plan->copy == COPY_BULK ? 16 : 8, steps));
  plan->groups = MIN(most_groups, room / (plan->depth * step_bytes + padding));
}

/* About the cycles of a compute unit for one step along k. The tensor cores take 4 for two
 * products, shared memory 2 for a fragment, and L2 12. Each panel ends with a barrier, which only
 * another group can fill. */
static double staged_cycles(const struct plan *plan, const struct problem *problem,
                            struct extent extent) {
  const int height = plan->warps_m * plan->rows, width = plan->warps_n * plan->columns;
  const int tiles = DIVIDE_UP(extent.rows, height) * DIVIDE_UP(extent.columns, width);
  const int parts = type_parts(problem->type), warps = plan->warps_m * plan->warps_n,
            resident = warps * plan->groups;
  const double size = type_bytes(problem->type) / 8.0,
               idling = (double)NVIDIA_UNIT_SCHEDULERS *
                        MAX(2, DIVIDE_UP(resident, NVIDIA_UNIT_SCHEDULERS)) / resident;
  const int pairs = parts * parts * DIVIDE_UP(plan->rows * plan->columns, 2);
  const double multiplying =
      idling * warps * (4 * pairs + size * (plan->rows + plan->columns) + 40.0 / plan->depth);
  const double copying = 12 * size * (MIN(height, extent.rows) + MIN(width, extent.columns));
  return tiles * hypot(multiplying, copying) * (plan->groups == 1 ? 1.25 : 1) *
         (tiles > 1 ? 1.1 : 1);
}

static struct plan staged_plan(const struct problem *problem, const struct target *target,
                               struct extent extent) {
  const int most_sums = MOST_SUMS / type_parts(problem->type);
  struct plan best = {0};
  struct plan plan = {.family = FAMILY_STAGED,
                      .tile = TILE_MMA,
                      .stages = 2,
                      .share = SHORT_SHARE,
                      .reach = SHORT_RUN,
                      .prefetch = target->has_bulk_copy};
  if (target->has_bulk_copy) plan.copy = COPY_BULK;
  double least_cycles = INFINITY;
  for (int most_edge = 6; most_edge >= 4; most_edge -= 2) {
    for (plan.warps_n = 1; plan.warps_n <= MOST_WARPS_ALONG_EDGE; ++plan.warps_n) {
      for (plan.warps_m = 1; plan.warps_m <= MOST_WARPS_ALONG_EDGE; ++plan.warps_m) {
        plan.rows = even_part(DIVIDE_UP(extent.rows, plan.warps_m), most_edge);
        plan.columns = even_part(DIVIDE_UP(extent.columns, plan.warps_n),
                                 MIN(most_edge, most_sums / plan.rows));
        size_stages(&plan, problem, target, extent);
        const double cycles = plan.groups ? staged_cycles(&plan, problem, extent) : INFINITY;
        if (cycles < least_cycles) least_cycles = cycles, best = plan;
      }
    }
  }
  return best;
}

/* Staging needs copies that run in the background. It pays once several warps share each block, and
 * where nearly all that is read is a long B, which no neighbour brings to L1. */
struct plan heuristic_for_mma(const struct problem *problem, const struct target *target) {
  const struct extent extent = extent_of(problem, TILE_MMA);
  const bool is_shared = type_parts(problem->type) * extent.rows * extent.columns > MOST_SUMS &&
                         MIN(extent.rows, extent.columns) > 2 && extent.steps > SHORT_STEPS;
  const bool is_mostly_b = extent.columns >= 4 * extent.rows + 2 && extent.steps >= 16;
  return target->has_async_copy && (is_shared || is_mostly_b)
             ? staged_plan(problem, target, extent)
             : direct_plan(problem, target, extent);
}
