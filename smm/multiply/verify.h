/* C_SMM_VERIFY: a stack's entries are checked before it runs, and its result after. */
#ifndef SMM_VERIFY_H
#define SMM_VERIFY_H

#include "smm/base/stack.h"

typedef c_acc_status stack_runner(int device, const struct stack *stack, c_acc_stream stream);

/* Runs the stack and waits for it. Only one stack is verified at a time, so that no other adds into
 * its C meanwhile. */
c_acc_status verify_around(stack_runner *run, int device, const struct stack *stack,
                           c_acc_stream stream);

#endif
