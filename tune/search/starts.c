#include "moves.h"
#include "sizing.h"
#include "smm/planning/heuristic.h"

#include <stdlib.h>

enum { MOST_WARPS_ALONG_EDGE = 4, STAGED_STARTS = 4 };

/* Several ways to cut C into tiles, each with as many warps as can load three steps at once. The
 * `base` has the parameters that all of them share. */
static void direct_starts(struct plan base, const struct problem *problem, plan_receiver *propose) {
  static const int most_fragments[][2] = {{5, 5}, {4, 2}, {2, 4}, {2, 2}};
  const struct extent extent = typical_extent(problem, base.tile);
  struct plan plan = base;
  plan.family = FAMILY_DIRECT;
  plan.groups = plan.overlap = 1;
  plan.share = LONG_SHARE;
  plan.gather = plan.tile == TILE_MMA;
  for (size_t i = 0; i < COUNT_OF(most_fragments); ++i) {
    plan.rows = even_part(extent.rows, most_fragments[i][0]);
    plan.columns =
        even_part(extent.columns, most_fragments[i][1] * (plan.tile == TILE_FMA ? 2 : 1));
    const int *warps = &warp_choices[COUNT_OF(warp_choices) - 1];
    while (*warps > 8 && plan_registers(&plan, problem, 3) > registers_for(*warps)) --warps;
    propose(fill_registers(plan, problem, *warps));
  }
}

struct rated_plan {
  double cost;
  struct plan plan;
};

/* Ties go to the smaller plan, so that the order does not depend on the C library's qsort. */
static int compare_costs(const void *left, const void *right) {
  const struct rated_plan *a = left, *b = right;
  const double differences[] = {a->cost - b->cost,
                                a->plan.columns - b->plan.columns,
                                a->plan.depth - b->plan.depth,
                                a->plan.groups - b->plan.groups,
                                a->plan.rows - b->plan.rows,
                                a->plan.warps_m - b->plan.warps_m,
                                a->plan.warps_n - b->plan.warps_n};
  for (size_t i = 0; i < COUNT_OF(differences); ++i)
    if (differences[i] != 0) return differences[i] < 0 ? -1 : 1;
  return 0;
}

/* Counts the fragments that are multiplied and loaded, those beyond the block's edges included. */
static double staged_cost(const struct plan *plan, struct extent extent) {
  const int tiles = DIVIDE_UP(extent.rows, plan->warps_m * plan->rows) *
                    DIVIDE_UP(extent.columns, plan->warps_n * plan->columns);
  return (double)tiles * plan->warps_m * plan->warps_n *
         (plan->rows * plan->columns + 0.3 * (plan->rows + plan->columns));
}

/* The arrangements of warps that waste the least work. */
static void staged_starts(struct plan base, const struct problem *problem, c_acc_language language,
                          plan_receiver *propose) {
  const struct extent extent = typical_extent(problem, base.tile);
  if (extent.rows * extent.columns <= 4) return;
  struct plan plan = base;
  plan.family = FAMILY_STAGED;
  plan.stages = 2;
  plan.share = 16;
  if (language == C_ACC_LANGUAGE_CUDA && plan.tile == TILE_MMA) plan.copy = COPY_BULK;

  struct rated_plan rated[MOST_WARPS_ALONG_EDGE * MOST_WARPS_ALONG_EDGE];
  size_t count = 0;
  for (plan.warps_m = 1; plan.warps_m <= MOST_WARPS_ALONG_EDGE; ++plan.warps_m) {
    for (plan.warps_n = 1; plan.warps_n <= MOST_WARPS_ALONG_EDGE; ++plan.warps_n) {
      plan.rows = even_part(DIVIDE_UP(extent.rows, plan.warps_m), 8);
      plan.columns = even_part(DIVIDE_UP(extent.columns, plan.warps_n), 8);
      if (plan_registers(&plan, problem, 1) <= registers_for(plan.warps_m * plan.warps_n))
        rated[count++] =
            (struct rated_plan){staged_cost(&plan, extent), fill_stages(plan, problem, 0)};
    }
  }
  qsort(rated, count, sizeof *rated, compare_costs);
  for (size_t i = 0; i < MIN(count, STAGED_STARTS); ++i) propose(rated[i].plan);
}

void propose_starts(struct plan heuristic, const struct problem *problem, c_acc_language language,
                    plan_receiver *propose) {
  if (heuristic.family >= FAMILY_LOOPS) {
    propose((struct plan){.family = FAMILY_LIBXSMM});
    propose((struct plan){.family = FAMILY_AVX512});
    propose((struct plan){.family = FAMILY_AVX2});
    propose((struct plan){.family = FAMILY_LOOPS});
  } else if (heuristic.family == FAMILY_DIRECT || heuristic.family == FAMILY_STAGED) {
    const struct plan base = {
        .tile = heuristic.tile, .reach = heuristic.reach, .prefetch = heuristic.prefetch};
    staged_starts(base, problem, language, propose);
    direct_starts(base, problem, propose);
    if (heuristic.tile == TILE_FMA) /* On a CPU, the simplest kernel may win. */
      propose(plain_plan);
    else if (type_is_single(problem->type)) /* Unlike the other tiles, fma does not widen floats. */
      direct_starts((struct plan){.tile = TILE_FMA}, problem, propose);
  }
}
