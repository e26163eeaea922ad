#include "sizing.h"

enum {
  MOST_THREAD_REGISTERS = 255,
  UNIT_SHARED_BYTES = 224 << 10,
  STAGE_PADDING_BYTES = 1024,
  MOST_BATCH = 4
};

struct extent typical_extent(const struct problem *problem, int tile) {
  const struct problem entry = {.m = MIN(problem->m, 64), .n = MIN(problem->n, 64), .k = 32};
  return extent_of(problem->k ? problem : &entry, tile);
}

int registers_for(int warps) {
  return MIN(MOST_THREAD_REGISTERS, NVIDIA_UNIT_REGISTERS / (32 * warps));
}

struct plan fill_registers(struct plan plan, const struct problem *problem, int warps) {
  const int steps = typical_extent(problem, plan.tile).steps;
  const int room = registers_for(warps * plan.groups);
  int loads = MOST_DEPTH;
  while (loads > 1 && plan_registers(&plan, problem, loads) > room) --loads;
  plan.warps = warps;
  plan.depth = even_part(steps, loads);
  plan.batch = MIN(MOST_BATCH, MAX(1, loads / steps));
  return plan;
}

struct plan fill_stages(struct plan plan, const struct problem *problem, int groups) {
  const struct fragment fragment = fragment_of(plan.tile);
  const int warps = plan.warps_m * plan.warps_n;
  const int fitting = resident_warps(plan_registers(&plan, problem, 1)) / warps;
  plan.groups = groups ? groups : MAX(1, MIN(fitting, MAX(2, DIVIDE_UP(8, warps))));
  const int edges =
      plan.warps_m * plan.rows * fragment.m + plan.warps_n * plan.columns * fragment.n;
  const int step_bytes = edges * fragment.k * type_bytes(problem->type);
  const int stage_bytes = UNIT_SHARED_BYTES / plan.groups / plan.stages - STAGE_PADDING_BYTES;
  plan.depth = even_part(typical_extent(problem, plan.tile).steps,
                         MIN(MOST_DEPTH, stage_bytes / step_bytes));
  return plan;
}
