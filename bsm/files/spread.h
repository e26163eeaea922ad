/* Deals the blocks that the first rank has read out to all ranks, in host memory. No device then
 * needs room for the whole matrix. */
#ifndef BSM_FILES_SPREAD_H
#define BSM_FILES_SPREAD_H

#include "bsm/base/call.h"

/* The first rank passes the whole matrix, with row starts, and the others pass zeros. Each gets the
 * shape, and an equal share of the blocks. The call holds the new arrays. */
c_acc_status spread(struct call *call, c_bsm_shape *shape, c_bsm_input *input);

#endif
