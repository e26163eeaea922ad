/* While a new shape's kernel compiles in the background, one that takes any shape stands in. */
#ifndef SMM_STAND_IN_H
#define SMM_STAND_IN_H

#include "kernel_table.h"

/* Chooses the row's own kernel if it is built, cached or worth waiting for; else a stand-in. */
c_acc_status choose_kernel(struct row *row, const struct stack *stack, c_acc_stream stream,
                           const struct kernel **kernel);

#endif
