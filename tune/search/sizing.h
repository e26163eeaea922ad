/* Completes a plan, so that it fills the registers or the shared memory of a compute unit. */
#ifndef TUNE_SIZING_H
#define TUNE_SIZING_H

#include "smm/planning/extent.h"
#include "smm/planning/registers.h"

enum { MOST_DEPTH = 32 };

/* The numbers of warps in a group that are tried, in rising order. */
static const int warp_choices[] = {1, 2, 4, 8, 12, 16, 20, 24, 32};

/* The problem in fragments. For mixed stacks it is that of a typical entry. */
struct extent typical_extent(const struct problem *problem, int tile);

/* The registers that each thread may have if so many warps share a compute unit. */
int registers_for(int warps);

/* A direct plan with so many warps, whose loads fill the registers that its sums leave. */
struct plan fill_registers(struct plan plan, const struct problem *problem, int warps);

/* A staged plan with so many groups, whose stages fill the shared memory. With a `groups` of 0, it
 * gets at least two groups and eight warps, as far as the registers allow. */
struct plan fill_stages(struct plan plan, const struct problem *problem, int groups);

#endif
