/* Stacks that only add into the same C array do not depend on each other. If such a stack directly
 * follows another on a stream, its kernel need not wait for the previous one, and can start on the
 * compute units that have already finished. */
#ifndef SMM_OVERLAP_H
#define SMM_OVERLAP_H

#include "smm/base/stack.h"

/* Returns whether the stack may overlap the one before it. Call it right before each launch of a
 * stack's kernel, and call overlap_forget if that launch fails. */
bool overlap_admits(const struct stack *stack, c_acc_stream stream);
void overlap_forget(void);

/* Gives the same answer, but notes no launch. */
bool overlap_would_admit(const struct stack *stack, c_acc_stream stream);

#endif
