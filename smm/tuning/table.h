/* The tuning tables in use: the user's, over the embedded ones. */
#ifndef SMM_TABLE_H
#define SMM_TABLE_H

#include "smm/base/problem.h"
#include "smm/planning/plan.h"

/* By the first init and the last finalize. */
c_acc_status table_load(void);
void table_unload(void);

/* NULL if the heuristic is to choose. */
const struct plan *table_find(const c_acc_device_info *device, const struct problem *problem);

#endif
