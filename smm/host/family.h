/* Finds a microkernel in one of the host's families. */
#ifndef SMM_HOST_FAMILY_H
#define SMM_HOST_FAMILY_H

#include "microkernel.h"

/* Returns false if the family has no microkernel for the problem, which has a shape. */
bool microkernel_find(int family, const struct problem *problem, struct microkernel *microkernel);

/* Like microkernel_find, but falls back to avx2 and then to loops. So does a mixed stack's shape
 * that libxsmm_admits refuses. */
void microkernel_find_any(int family, const struct problem *problem,
                          struct microkernel *microkernel);

#endif
