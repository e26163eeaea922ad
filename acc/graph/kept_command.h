/* Commands that outlive the call which made them, as those of a graph do. */
#ifndef ACC_KEPT_COMMAND_H
#define ACC_KEPT_COMMAND_H

#include "acc/runtime/command.h"

/* Makes the command independent of its caller's arguments and kernel handle, until discarded. */
c_acc_status command_keep(struct command *command);
void command_discard(struct command *command);

/* Lists the pointers to memory that the command is known to use, and returns their number. */
int command_pointers(const struct command *command, const void *pointers[C_ACC_MAX_ARGUMENTS]);

#endif
