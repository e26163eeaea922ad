/* A vendor's BLAS, made ready for one device. */
#ifndef SMM_DENSE_VENDOR_H
#define SMM_DENSE_VENDOR_H

#include "smm/dense/self_check.h"

/* Each vendor's state begins with this. */
struct blas {
  const char *name;
  multiplier *multiply; /* for a batch whose sizes fit an int; its context is the blas */
  c_acc_status (*destroy)(struct blas *blas);
};

/* These fail with C_ACC_ERROR_UNAVAILABLE if the library is missing or does not start. They need a
 * large stack. */
c_acc_status host_blas_open(const struct call *call, struct blas **blas);
c_acc_status cublas_open(const struct call *call, struct blas **blas);
c_acc_status rocblas_open(const struct call *call, struct blas **blas);

#endif
