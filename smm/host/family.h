/* Finds a microkernel in one of the host's families. */
#ifndef SMM_HOST_FAMILY_H
#define SMM_HOST_FAMILY_H

#include "microkernel.h"

/* Returns false if the family has no microkernel for the problem, which has a shape. */
bool microkernel_find(int family, const struct problem *problem, struct microkernel *microkernel);

/* The same, but the fastest family that needs no generated code then stands in. It also does for
 * libxsmm in a mixed stack, unless that may generate code for the shape. */
void microkernel_find_any(int family, const struct problem *problem,
                          struct microkernel *microkernel);

#endif
