/* Good plans for any problem, without a table. */
#ifndef SMM_HEURISTIC_H
#define SMM_HEURISTIC_H

#include "geometry.h"

enum { MAX_PLANS = 3 };

extern const struct plan plain_plan;

/* Best first; each stands in for the one before, should that not compile. Returns their number. */
int heuristic_plans(const struct problem *problem, const struct target *target,
                    struct plan plans[MAX_PLANS]);

#endif
