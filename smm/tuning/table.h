/* The tuning tables in use: the embedded one, and the user's, whose rows override it. */
#ifndef SMM_TABLE_H
#define SMM_TABLE_H

#include "smm/base/problem.h"
#include "smm/planning/plan.h"

/* The first init and the last finalize call these. */
c_acc_status table_load(void);
void table_unload(void);

/* Returns the tuned plan, or NULL if the heuristic is to choose. */
const struct plan *table_find(const c_acc_device_info *device, const struct problem *problem);

#endif
