/* A fast path proves itself on a small product before it gets a client's. */
#ifndef SMM_DENSE_SELF_CHECK_H
#define SMM_DENSE_SELF_CHECK_H

#include "product.h"
#include "smm/base/call.h"

typedef c_acc_status multiplier(const struct call *call, const struct product *product,
                                void *context);

/* Runs products of that size, with the type and the operations of `kind`, on a stream of its own.
 * k is at most 100. Fails with C_ACC_ERROR_UNSUPPORTED unless they equal the host's plain loop's.
 */
c_acc_status dense_self_check(const struct call *call, const struct product *kind, int m, int n,
                              int k, multiplier *multiply, void *context);

#endif
