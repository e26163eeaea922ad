/* Builds kernels on a thread of its own, one after another. The thread ends when it is idle. */
#ifndef SMM_BACKGROUND_H
#define SMM_BACKGROUND_H

#include "kernel_table.h"

/* Queues the row, unless it was before. Should that or the build fail, the row stays unbuilt, and
 * whoever builds it next gets the error. */
void background_build(struct row *row);

/* Drops the queue, and waits for the build in progress. */
void background_stop(void);

#endif
