/* The kernels that libxsmm generates, in their batch-reduce form: C += A * B for a list of pairs,
 * over which C stays in registers. The form that takes offsets would keep the lists intact, but is
 * up to twice as slow. */
#ifndef COMMON_HOST_XSMM_H
#define COMMON_HOST_XSMM_H

#include <stdbool.h>

/* Of real, column-major blocks. A stride counts the elements from one column to the next. */
struct xsmm_shape {
  bool is_single, is_b_transposed;
  int m, n, k;
  int a_stride, b_stride, c_stride;
};

typedef void (*xsmm_code)(void);

/* Returns NULL if libxsmm is not built in, has no kernel for the shape, or has once been denied
 * executable memory. */
xsmm_code xsmm_dispatch(struct xsmm_shape shape);

/* It may overwrite the lists. */
void xsmm_run(xsmm_code code, const char **a, const char **b, unsigned long long count, void *c);

#endif
