/* Dense products on a device whose memory is the host's. */
#ifndef SMM_DENSE_HOST_H
#define SMM_DENSE_HOST_H

#include "smm/base/call.h"
#include "smm/dense/product.h"

/* ?gemm_ of the Fortran interface, whose last two arguments are the lengths of the first two. */
typedef void fortran_gemm(const char *transa, const char *transb, const int64_t *m,
                          const int64_t *n, const int64_t *k, const void *alpha, const void *a,
                          const int64_t *lda, const void *b, const int64_t *ldb, const void *beta,
                          void *c, const int64_t *ldc, size_t transa_length, size_t transb_length);

/* A vendor's BLAS is always called with this much stack left. */
enum { BLAS_STACK_BYTES = 2 << 20 };

/* Enqueues the products. They go to `blas`, unless that is NULL or they run inside a parallel
 * region. For a group it must be NULL. */
c_acc_status host_product(const struct call *call, const struct product *product,
                          fortran_gemm *blas);

#endif
