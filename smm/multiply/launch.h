/* Runs a stack with a kernel on the device. */
#ifndef SMM_LAUNCH_H
#define SMM_LAUNCH_H

#include "kernel.h"
#include "smm/base/stack.h"

/* `order` is the kernel that sorts, and is NULL unless the stack is deterministic. */
c_acc_status launch_stack(const struct kernel *kernel, const struct kernel *order,
                          const struct stack *stack, c_acc_stream stream);

#endif
