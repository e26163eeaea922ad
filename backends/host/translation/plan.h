/* Decides who runs each statement of a kernel, and where each variable lives. */
#ifndef HOST_PLAN_H
#define HOST_PLAN_H

#include "tree.h"

void plan_kernel(struct arena *arena, struct kernel_tree *kernel);

/* Whether the statement ends the loop over threads that runs those before it. */
static inline bool is_collective(const struct statement *statement) {
  return statement->level != BY_THREAD && statement->level != BY_NOBODY;
}

#endif
