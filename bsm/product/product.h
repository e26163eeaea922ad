/* c_bsm_multiply on a device that runs kernels. docs/products.md explains the method. */
#ifndef BSM_DEVICE_PRODUCT_H
#define BSM_DEVICE_PRODUCT_H

#include "bsm/base/product.h"

/* Sets order->sequence, for a square operand of the product. Blocks for the stream. */
c_acc_status device_find_order(struct call *call, const struct product *product,
                               const struct matrix *matrix, struct order *order);

/* Fills outcome->storage, and the report's flops and phases. Each order may be NULL. */
c_acc_status device_multiply(struct call *call, const struct product *product,
                             const struct order *row_order, const struct order *column_order,
                             struct outcome *outcome);

#endif
