/* Checks a client's dense products. The count becomes zero if there is nothing to do. */
#ifndef SMM_DENSE_ARGUMENTS_H
#define SMM_DENSE_ARGUMENTS_H

#include "product.h"
#include "smm/base/call.h"

c_acc_status batch_read(const struct call *call, const c_smm_batch *batch, struct product *product);

/* The caller frees product->members, also after a failure. */
c_acc_status group_read(const struct call *call, const c_smm_group *group, struct product *product);

#endif
