/* Reads settings from environment variables. An empty variable counts as unset, and so does every
 * variable in a set-user-ID program. An unset variable leaves the result as it was. */
#ifndef COMMON_ENVIRONMENT_H
#define COMMON_ENVIRONMENT_H

#include "c_acc.h"

#include <stdbool.h>

/* Returns "" if the variable is unset. */
const char *environment_text(const char *name);

c_acc_status environment_copy(const char *name, char *text, size_t capacity);

/* Takes 0 or 1. */
c_acc_status environment_switch(const char *name, bool *is_on);

/* Takes a whole number from 0 to `most`. The error advises to use `good_values`. */
c_acc_status environment_number(const char *name, int most, const char *good_values, int *number);

/* The same for another program's variable, where a bad value is no error of ours. */
bool environment_has_number(const char *name, int most, int *number);

#endif
