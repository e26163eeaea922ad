/* Ends a batch whose k was cut into slices: C = alpha * (the sum of the slices) + beta * C. A slice
 * holds the packed results of all products, and has `elements` elements.
 *
 * Besides what element.h needs, the host defines the THREADS in a group. */
#include "element_arithmetic.h"
#include "gemm_tiles.h"

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 1)
    smm_gemm_slices(C_ACC_GLOBAL const element *slices, C_ACC_GLOBAL element *c, element alpha,
                    element beta, gemm_sizes sizes, c_acc_int64 stride, int elements, int count) {
  const int at = (int)c_acc_global_index(0), m = (int)sizes.m, n = (int)sizes.n;
  c_acc_await_previous();
  if (at >= elements) return;
  element sum = element_zero();
  _Pragma("unroll 8") for (int slice = 0; slice < count; ++slice) {
    sum = element_plus(sum, slices[at + (c_acc_int64)slice * elements]);
  }
  C_ACC_GLOBAL element *to = c + at % m + at / m % n * sizes.ldc + at / m / n * stride;
  *to = element_plus(element_times(alpha, sum), element_scaled(beta, to));
}
