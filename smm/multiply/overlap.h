/* Stacks that only add into one C do not depend on each other. If such a stack directly follows
 * another on a stream, its kernel need not wait, and fills the units that the other has left. */
#ifndef SMM_OVERLAP_H
#define SMM_OVERLAP_H

#include "smm/base/stack.h"

/* Call it right before each launch of a stack's kernel, and overlap_forget if that fails. */
bool overlap_admits(const struct stack *stack, c_acc_stream stream);
void overlap_forget(void);

#endif
