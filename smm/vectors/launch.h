/* Enqueues the work on vectors: as kernels, or as the host's loops. */
#ifndef SMM_VECTORS_LAUNCH_H
#define SMM_VECTORS_LAUNCH_H

#include "job.h"
#include "smm/base/call.h"

c_acc_status launch_change(const struct call *call, const struct change_job *job);

/* How many tallies the job needs room for, which is at least 1. */
int count_tallies(const struct call *call, const struct reduction_job *job);

c_acc_status launch_reduction(const struct call *call, const struct reduction_job *job);

#endif
