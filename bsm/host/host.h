/* The work of c_bsm on a device whose memory is the host's. These functions compute on the caller's
 * threads, and the stream is idle when they are called. */
#ifndef BSM_HOST_H
#define BSM_HOST_H

#include "bsm/base/product.h"

/* Builds the storage for c_bsm_set. The input's members are checked, but not its arrays' contents.
 */
c_acc_status host_set(struct call *call, const struct matrix *matrix, const c_bsm_input *input,
                      struct storage *storage);

/* Fills the arrays of c_bsm_get, which are known to be large enough. */
void host_get(const struct matrix *matrix, const c_bsm_output *output);

/* Sets order->sequence, for a square matrix. */
c_acc_status host_find_order(struct call *call, const struct matrix *matrix, struct order *order);

/* Fills outcome->storage, and the report's flops and phases. Each order may be NULL. */
c_acc_status host_multiply(struct call *call, const struct product *product,
                           const struct order *row_order, const struct order *column_order,
                           struct outcome *outcome);

#endif
