/* Runs a kernel with barriers that could not become loops. Each thread of a group has a stack of
 * its own, and runs until its next barrier. */
#ifndef HOST_FIBERS_H
#define HOST_FIBERS_H

#include "language/compiled.h"

/* Returns NULL if there is not enough memory. */
struct fibers *fibers_create(int threads);

/* Runs the groups from start->group[0] up to `end_group`. */
void fibers_run(struct fibers *fibers, const struct c_acc_compiled *kernel,
                const struct c_acc_place *start, int end_group, const void *const *arguments);

void fibers_destroy(struct fibers *fibers);

#endif
