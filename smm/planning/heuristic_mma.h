#ifndef SMM_HEURISTIC_MMA_H
#define SMM_HEURISTIC_MMA_H

#include "geometry.h"

/* For uniform stacks on NVIDIA's tensor cores. */
struct plan heuristic_for_mma(const struct problem *problem, const struct target *target);

#endif
