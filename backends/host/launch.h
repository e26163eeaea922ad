/* Spreads the groups of a launch over the host's threads. */
#ifndef HOST_LAUNCH_H
#define HOST_LAUNCH_H

#include "c_acc.h"
#include "language/compiled.h"

c_acc_status launch_on_threads(const struct c_acc_compiled *kernel, const c_acc_grid *grid,
                               const void *const *arguments);

#endif
