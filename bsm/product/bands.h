/* Makes bandings. This is a walk over the block rows, so the host does it. */
#ifndef BSM_BANDS_H
#define BSM_BANDS_H

#include "bsm/base/matrix.h"

/* Gives the matrix's banding of one of its two partitions, and makes that if it has none. `order`
 * is the matrix's, or NULL if it needs none. */
c_acc_status bands_get(struct call *call, struct matrix *matrix, const struct partition *partition,
                       const struct order *order, struct band_shape shape,
                       const struct banding **banding);

#endif
