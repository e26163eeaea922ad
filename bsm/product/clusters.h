/* Finds a matrix's order on the device. bsm/kernels/order.cl explains how. */
#ifndef BSM_CLUSTERS_H
#define BSM_CLUSTERS_H

#include "bsm/base/matrix.h"
#include "bsm/device/launcher.h"

#define CLUSTER_KERNELS                                                                            \
  (KERNEL_BIT(SMOOTH) | KERNEL_BIT(RELABEL) | KERNEL_BIT(FIND_NEAREST) | KERNEL_BIT(MERGE))

/* Sets order->sequence, for a square matrix. Blocks for the stream. */
c_acc_status order_by_clusters(struct launcher *launcher, const struct matrix *matrix,
                               struct order *order);

#endif
