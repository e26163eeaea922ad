/* What the heuristics share. */
#ifndef SMM_EXTENT_H
#define SMM_EXTENT_H

#include "common/arithmetic.h"
#include "geometry.h"

enum { LONG_SHARE = 1024 /* in effect one share for each warp, which keeps its row of A in L1 */ };

/* The problem in fragments. */
struct extent {
  int rows, columns, steps;
};

static inline struct extent extent_of(const struct problem *problem, int tile) {
  const struct fragment fragment = fragment_of(tile);
  return (struct extent){DIVIDE_UP(problem->m, fragment.m), DIVIDE_UP(problem->n, fragment.n),
                         DIVIDE_UP(problem->k, fragment.k)};
}

/* Fills the registers that the sums leave with loads, since only those in flight hide latency. */
static inline void set_loads(struct plan *plan, struct extent extent, int fragments) {
  const int steps = MAX(1, fragments / (plan->rows + plan->columns));
  plan->depth = even_part(extent.steps, MIN(steps, 32));
  plan->batch = plan->depth == extent.steps ? MIN(4, steps / extent.steps) : 1;
}

#endif
