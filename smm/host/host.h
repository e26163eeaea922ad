/* Multiplies stacks on a device whose memory is the host's, through c_acc_stream_call. */
#ifndef SMM_HOST_H
#define SMM_HOST_H

#include "smm/base/stack.h"
#include "smm/planning/plan.h"

c_acc_status host_check_plan(const struct problem *problem, const struct plan *plan);

/* A mixed stack adds the m * n * k of its entries to *counters. */
c_acc_status host_multiply(const struct plan *plan, const struct stack *stack, double *counters,
                           c_acc_stream stream);

#endif
