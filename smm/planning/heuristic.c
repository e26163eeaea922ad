#include "heuristic.h"

#include "extent.h"
#include "heuristic_mma.h"

const struct plan plain_plan = {.family = FAMILY_PLAIN, .groups = 16, .share = 64, .teams = 1};

/* The problem's edges are those of its class. */
static struct plan mixed_plan(const struct problem *problem, const struct target *target,
                              int tile) {
  const struct fragment fragment = fragment_of(tile);
  const int edge = problem->m <= 8                                      ? 8
                   : problem->m <= 32 || type_parts(problem->type) == 2 ? 16
                                                                        : 32;
  const int most_warps = MAX(1, MIN(256, target->group_threads) / fragment.lanes);
  const int warps = problem->m > 32 ? MIN(4, most_warps) : most_warps;
  const int columns = DIVIDE_UP(edge, fragment.n);
  return (struct plan){.family = FAMILY_MIXED,
                       .tile = tile,
                       .rows = DIVIDE_UP(edge, fragment.m),
                       .columns = columns,
                       .depth = edge == 16 ? 4 : 2,
                       .warps = warps,
                       .groups = (edge == 8 ? 4 : 3) / type_parts(problem->type),
                       .share = problem->m > 32 ? 8 : LONG_SHARE,
                       .teams = problem->m > 32 ? warps : 1,
                       .gather = tile == TILE_MMA ? MIN(2, columns) : 0};
}

/* The stacks of CP2K's tensors have one long edge. Thin blocks get a tile of their own form, and
 * are sorted, since they cost more to add to C than to multiply. Entries of a long k differ so much
 * in cost that only short shares finish together. */
static struct plan mixed_mma_plan(const struct problem *problem, const struct target *target) {
  struct plan plan = mixed_plan(problem, target, TILE_MMA);
  if (problem->proportion == PROPORTION_EVEN || type_parts(problem->type) == 2) return plan;
  plan.share = 16;
  if (problem->proportion == PROPORTION_DEEP) return plan;
  plan.sort = 8192;
  if (problem->proportion == PROPORTION_TALL)
    plan.columns = 2, plan.groups = 5;
  else
    plan.rows = 2, plan.depth = 4, plan.groups = 4;
  return plan;
}

/* For hardware that no sweep has seen: modest in registers and shared memory, to suit any GPU. */
static struct plan portable_plan(const struct problem *problem, const struct target *target,
                                 int tile) {
  const struct extent extent = extent_of(problem, tile);
  const int parts = type_parts(problem->type), lanes = fragment_of(tile).lanes;
  struct plan plan = {
      .family = FAMILY_DIRECT,
      .tile = tile,
      .rows = even_part(extent.rows, tile == TILE_FMA ? 4 - target->has_few_registers : 2),
      .columns = even_part(extent.columns, (tile == TILE_FMA ? 8 : 2) / parts),
      .warps = MAX(1, MIN(256, target->group_threads) / lanes),
      .groups = 2,
      .overlap = 1,
      .share = LONG_SHARE};
  set_loads(&plan, extent, (!target->is_gpu ? 4 : target->has_few_registers ? 12 : 24) / parts);
  return plan;
}

static int host_plans(const struct problem *problem, const struct target *target,
                      struct plan plans[MAX_PLANS]) {
  int count = 0;
  if (target->has_avx512 && problem->type == C_SMM_DOUBLE && problem->layout == C_SMM_B_TRANSPOSED)
    plans[count++] = (struct plan){.family = FAMILY_AVX512};
  /* With AVX-512, libxsmm's vectors are twice as wide as those of the avx2 family. */
  const bool is_real = type_parts(problem->type) == 1;
  if (!count && is_real && (target->has_avx512 || !target->has_avx2))
    plans[count++] = (struct plan){.family = FAMILY_LIBXSMM};
  if (is_real && target->has_avx2) plans[count++] = (struct plan){.family = FAMILY_AVX2};
  plans[count++] = (struct plan){.family = FAMILY_LOOPS};
  return count;
}

int heuristic_plans(const struct problem *problem, const struct target *target,
                    struct plan plans[MAX_PLANS]) {
  if (target->language == C_ACC_LANGUAGE_HOST) return host_plans(problem, target, plans);
  int count = 0;
  const bool is_mixed = !problem->k; /* it is a class of shapes */
  struct plan (*const plan_for)(const struct problem *, const struct target *, int) =
      is_mixed ? mixed_plan : portable_plan;
  if (target->tile == TILE_MMA)
    plans[count++] =
        is_mixed ? mixed_mma_plan(problem, target) : heuristic_for_mma(problem, target);
  else if (target->tile == TILE_MFMA)
    plans[count++] = plan_for(problem, target, TILE_MFMA);
  plans[count++] = plan_for(problem, target, TILE_FMA);
  plans[count++] = plain_plan;
  return count;
}
