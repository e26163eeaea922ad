/* A fast path proves itself on a small product before it gets a client's. */
#ifndef SMM_DENSE_SELF_CHECK_H
#define SMM_DENSE_SELF_CHECK_H

#include "product.h"
#include "smm/base/call.h"

typedef c_acc_status multiplier(const struct call *call, const struct product *product,
                                void *context);

/* Runs products of that size, with the type and the operations of `kind`, on a stream of its own.
 * Fails with C_ACC_ERROR_UNSUPPORTED unless the results are exact. So that they can be in single
 * precision too, k must be at most 100. */
c_acc_status dense_self_check(const struct call *call, const struct product *kind, int m, int n,
                              int k, multiplier *multiply, void *context);

#endif
