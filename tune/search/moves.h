/* The plans that are worth trying in a search, with the likeliest gains first. Some will not fit
 * the device. c_smm refuses those at no cost, so few are left out for that reason. */
#ifndef TUNE_MOVES_H
#define TUNE_MOVES_H

#include "smm/base/problem.h"
#include "smm/planning/plan.h"

typedef void plan_receiver(struct plan plan);

/* Plans that are unlike each other, from which a search can start afresh. */
void propose_starts(struct plan heuristic, const struct problem *problem, c_acc_language language,
                    plan_receiver *propose);

/* Plans that are one step away from a good one. */
void propose_neighbours(struct plan plan, const struct problem *problem, plan_receiver *propose);

#endif
