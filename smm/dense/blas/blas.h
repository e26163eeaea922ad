/* When a dense product goes to the vendor's BLAS. */
#ifndef SMM_DENSE_BLAS_H
#define SMM_DENSE_BLAS_H

#include "smm/base/call.h"
#include "smm/dense/product.h"

/* Enqueues a batch with the vendor's BLAS and sets *is_done, if that is there and is expected to be
 * faster. `is_member` says that the batch is one of several members of a group. */
c_acc_status blas_offer(const struct call *call, const struct product *batch, bool is_member,
                        bool *is_done);

#endif
