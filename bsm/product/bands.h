/* Makes bandings. This is a walk over the block rows, so the host does it. */
#ifndef BSM_BANDS_H
#define BSM_BANDS_H

#include "bsm/base/matrix.h"

/* Gives the matrix's banding of one of its two partitions, and makes that if it has none. `order`
 * is the matrix's, or NULL if it needs none. */
c_acc_status bands_get(struct call *call, struct matrix *matrix, const struct partition *partition,
                       const struct order *order, struct band_shape shape,
                       struct banding **banding);

/* Ends a call's use of a banding, which may be NULL. A new one goes to the matrix if the product
 * has succeeded, and is dropped otherwise, so that a failed call holds on to no memory. */
void bands_put_back(struct call *call, struct matrix *matrix, struct banding *banding,
                    bool has_succeeded);

#endif
