#include "moves.h"
#include "sizing.h"

#include <string.h>

/* The values that are tried for a parameter, in rising order. */
struct choices {
  int values[MOST_DEPTH];
  int count;
};

#define CHOICES(...)                                                                               \
  { {__VA_ARGS__}, COUNT_OF(((int[]){__VA_ARGS__})) }

static const struct choices groups = CHOICES(1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32),
                            shares = CHOICES(2, 4, 8, 16, 32, 64, LONG_SHARE),
                            reaches = CHOICES(0, 3, 7), counts = CHOICES(1, 2, 3, 4, 6, 8),
                            teams = CHOICES(1, 2, 4, 8, 16),
                            segments = CHOICES(0, 8192, 16384, 32768);

static struct choices warps(void) {
  struct choices choices = {.count = COUNT_OF(warp_choices)};
  memcpy(choices.values, warp_choices, sizeof warp_choices);
  return choices;
}

static struct choices range(int first, int last, int step) {
  struct choices choices = {0};
  for (int value = first; value <= last; value += step) choices.values[choices.count++] = value;
  return choices;
}

/* The sizes up to `most` that cut `total` into equal parts with the least left over. */
static struct choices even_parts(int total, int most) {
  struct choices choices = {0};
  for (int size = 1; size <= most; ++size)
    if (even_part(total, size) == size) choices.values[choices.count++] = size;
  return choices;
}

/* The next greater of the choices, and then the next smaller, where those exist. */
static struct choices beside(int value, struct choices choices) {
  struct choices nearest = {0};
  int above = 0, below = choices.count - 1;
  while (above < choices.count && choices.values[above] <= value) ++above;
  while (below >= 0 && choices.values[below] >= value) --below;
  if (above < choices.count) nearest.values[nearest.count++] = choices.values[above];
  if (below >= 0) nearest.values[nearest.count++] = choices.values[below];
  return nearest;
}

/* A plan whose parameters are changed one at a time. */
struct origin {
  struct plan plan;
  plan_receiver *propose;
};

/* Proposes the origin's plan with each value in `parameter`, which is a member of that plan. */
static void try_each(struct origin *origin, int *parameter, struct choices choices) {
  const int own = *parameter;
  for (int i = 0; i < choices.count; ++i) {
    *parameter = choices.values[i];
    origin->propose(origin->plan);
  }
  *parameter = own;
}

static void vary(struct origin *origin, int *parameter, struct choices choices) {
  try_each(origin, parameter, beside(*parameter, choices));
}

static void direct_neighbours(struct origin *origin, const struct problem *problem) {
  struct plan *const plan = &origin->plan;
  const struct extent extent = typical_extent(problem, plan->tile);
  const struct choices other_warps = beside(plan->warps, warps());
  for (int i = 0; i < other_warps.count; ++i)
    origin->propose(fill_registers(*plan, problem, other_warps.values[i]));
  vary(origin, &plan->overlap, range(1, 4, 1));
  vary(origin, &plan->prefetch, range(0, 1, 1));
  vary(origin, &plan->ahead, range(0, 1, 1));
  vary(origin, &plan->reach, reaches);
  if (plan->tile == TILE_MMA)
    try_each(origin, &plan->gather, (struct choices)CHOICES(0, 1, plan->columns));
  try_each(origin, &plan->warps, other_warps);
  if (plan->depth >= extent.steps) vary(origin, &plan->batch, counts);

  struct origin unbatched = *origin; /* A batch needs a depth that covers all of k. */
  unbatched.plan.batch = 1;
  vary(&unbatched, &unbatched.plan.depth, even_parts(extent.steps, MOST_DEPTH));

  struct plan split = *plan; /* It has the same warps, in twice as many groups. */
  split.warps /= 2;
  split.groups *= 2;
  if (plan->warps % 2 == 0) origin->propose(split);
  vary(origin, &plan->groups, groups);
  vary(origin, &plan->share, shares);

  struct origin for_short_runs = *origin;
  for_short_runs.plan.reach = 3;
  try_each(&for_short_runs, &for_short_runs.plan.share, (struct choices)CHOICES(4, 12));
  vary(origin, &plan->rows, even_parts(extent.rows, 16));
  vary(origin, &plan->columns, even_parts(extent.columns, 16));
}

static void staged_neighbours(struct origin *origin, const struct problem *problem) {
  struct plan *const plan = &origin->plan;
  vary(origin, &plan->prefetch, range(0, 1, 1));
  vary(origin, &plan->share, shares);
  const struct choices other_groups = beside(plan->groups, groups);
  for (int i = 0; i < other_groups.count; ++i)
    origin->propose(fill_stages(*plan, problem, other_groups.values[i]));
  const struct choices other_stages = beside(plan->stages, range(2, 4, 1));
  for (int i = 0; i < other_stages.count; ++i) {
    struct plan other = *plan;
    other.stages = other_stages.values[i];
    origin->propose(fill_stages(other, problem, plan->groups));
  }
  const int steps = typical_extent(problem, plan->tile).steps;
  vary(origin, &plan->depth, even_parts(steps, MOST_DEPTH));
  /* With an odd edge, an odd depth causes bank conflicts in shared memory. */
  if (problem->m % 2 || problem->n % 2)
    vary(origin, &plan->depth, range(2, MIN(MOST_DEPTH, steps), 2));
  vary(origin, &plan->reach, reaches);
  vary(origin, &plan->copy, range(COPY_THREADS, COPY_BULK, 1));
  try_each(origin, &plan->groups, other_groups);
}

static void mixed_neighbours(struct origin *origin) {
  struct plan *const plan = &origin->plan;
  vary(origin, &plan->groups, groups);
  vary(origin, &plan->warps, warps());
  vary(origin, &plan->depth, counts);
  vary(origin, &plan->share, shares);
  vary(origin, &plan->teams, teams);
  vary(origin, &plan->sort, segments);
  vary(origin, &plan->rows, range(1, 8, 1));
  vary(origin, &plan->columns, range(1, 8, 1));
  vary(origin, &plan->gather, range(0, 8, 1));
}

void propose_neighbours(struct plan plan, const struct problem *problem, plan_receiver *propose) {
  struct origin origin = {plan, propose};
  if (plan.family == FAMILY_DIRECT) direct_neighbours(&origin, problem);
  if (plan.family == FAMILY_STAGED) staged_neighbours(&origin, problem);
  if (plan.family == FAMILY_MIXED) mixed_neighbours(&origin);
}
