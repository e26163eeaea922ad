/* Chooses block sizes from a matrix's pattern. */
#ifndef BSM_FILES_BLOCKING_H
#define BSM_FILES_BLOCKING_H

#include "entries.h"

/* Appends to sizes that are empty. Those for a square matrix suit both of its axes. */
c_acc_status choose_sizes(const struct entries *entries, enum axis axis, struct sizes *sizes);

#endif
