/* Builds kernels on a thread of its own, one after another. The thread ends when it is idle. */
#ifndef SMM_BACKGROUND_H
#define SMM_BACKGROUND_H

#include "kernel_table.h"

/* Queues the row, unless it was before. Should that or the build fail, the row stays unbuilt, and
 * whoever builds it next gets the error. */
void background_build(struct row *row);

/* Drops the queue, and waits for the build in progress. No other thread may queue a row meanwhile.
 * An exit does not need this: the core keeps all threads out of the compiler then. */
void background_stop(void);

#endif
