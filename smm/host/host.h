/* The operations on a device whose memory is the host's. Each submits a function to the stream. */
#ifndef SMM_HOST_H
#define SMM_HOST_H

#include "smm/base/stack.h"
#include "smm/blocks/blocks.h"
#include "smm/planning/plan.h"

c_acc_status host_check_plan(const struct problem *problem, const struct plan *plan);

/* A mixed stack adds its m n k to `tallies`. */
c_acc_status host_multiply(const struct plan *plan, const struct stack *stack, double *tallies,
                           c_acc_stream stream);

/* `scratch` has room for `slots` blocks. */
c_acc_status host_transpose(const struct blocks *blocks, void *scratch, int64_t slots,
                            c_acc_stream stream);

c_acc_status host_norms(const struct blocks *blocks, c_smm_type type, void *norms,
                        c_acc_stream stream);

#endif
