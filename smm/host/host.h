/* Multiplies stacks on a device whose memory is the host's, by a function submitted to the stream.
 */
#ifndef SMM_HOST_H
#define SMM_HOST_H

#include "smm/base/stack.h"
#include "smm/planning/plan.h"

c_acc_status host_check_plan(const struct problem *problem, const struct plan *plan);

/* A mixed stack adds its m n k to `tallies`. */
c_acc_status host_multiply(const struct plan *plan, const struct stack *stack, double *tallies,
                           c_acc_stream stream);

/* Frees what was kept for the next stack. */
void host_end(void);

#endif
