/* Dense products with the library's own kernels, on a device that compiles them. */
#ifndef SMM_DENSE_LAUNCH_H
#define SMM_DENSE_LAUNCH_H

#include "product.h"
#include "smm/base/call.h"

c_acc_status launch_product(const struct call *call, const struct product *product);

#endif
