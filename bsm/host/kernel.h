/* The choice of the kernel that multiplies blocks on the host. */
#ifndef BSM_HOST_KERNEL_H
#define BSM_HOST_KERNEL_H

#include "bsm/base/product.h"
#include "sum.h"

/* The fastest for the product on this processor. */
struct kernel kernel_choose(const struct product *product);

#endif
