/* Runs a product with a given tiling: in one batch if the workspace allows, and else in several. */
#ifndef BSM_BATCHES_H
#define BSM_BATCHES_H

#include "bsm/base/product.h"
#include "bsm/device/kernel_list.h"

/* The kernels that every such product needs. */
kernel_set product_kernels(const struct product *product, const struct tiling *tiling,
                           bool is_dense);

/* As device_multiply. */
c_acc_status multiply_in_batches(struct call *call, const struct product *product,
                                 const struct tiling *tiling, const struct order *row_order,
                                 const struct order *column_order, struct outcome *outcome);

#endif
