/* C_SMM_TRACE: a bounded sample of the client's stacks, and its flops by shape. docs/tuning.md has
 * the format. Without the variable, these functions do nothing. */
#ifndef SMM_TRACE_H
#define SMM_TRACE_H

#include "kernel_table.h"
#include "smm/base/stack.h"

/* Opens the file, so that a bad path is refused before any work is done. */
c_acc_status trace_begin(void);

/* Before the row's stack is enqueued. Blocks for the stream if it takes the stack. */
c_acc_status trace_offer(const struct row *row, const struct stack *stack, c_acc_stream stream);

/* Adds to the file. It needs the statistics. */
c_acc_status trace_end(void);

#endif
