/* A mixed stack whose entries all have k = 0 needs no A and no B, so a client may have none. */
#ifndef SMM_WITHOUT_OPERANDS_H
#define SMM_WITHOUT_OPERANDS_H

#include "smm/base/stack.h"

/* Reads the entries, which blocks, and fails unless all are empty. */
c_acc_status confirm_empty(const struct stack *stack, c_acc_stream stream);

#endif
