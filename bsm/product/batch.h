/* Computes the blocks of a planned batch, and filters them and C's old ones. */
#ifndef BSM_BATCH_H
#define BSM_BATCH_H

#include "bsm/matrix/assemble.h"
#include "plan.h"

#define BATCH_KERNELS (KERNEL_BIT(LIST_BLOCKS) | KERNEL_BIT(LINK_PIECES) | KERNEL_BIT(FILTER_NEW))

/* The memory that the batch's blocks take until they are filtered. */
int64_t batch_bytes(const struct job *job, const struct plan *plan);

/* Gives the blocks that the result keeps. */
c_acc_status batch_compute(struct job *job, const struct plan *plan, struct block_list *computed);

/* After all batches, gives the old blocks that the result keeps besides. */
c_acc_status filter_old_blocks(struct job *job, struct block_list *kept);

#endif
