/* What a change does to one element. A device and the host both compile this, each with its own
 * loops. The host defines what element.h needs. */
#ifndef SMM_KERNELS_CHANGE_H
#define SMM_KERNELS_CHANGE_H

#include "element_arithmetic.h"
#include "vector_operations.h"

/* Sets `value` to element `at` of x, whose elements are `parts` numbers of `type`. */
#define CONVERT(type, parts)                                                                       \
  for (int p = 0; p < PARTS; ++p)                                                                  \
    if (p < (parts)) value.part[p] = (real)((C_ACC_GLOBAL const type *)x)[at * (parts) + p]

/* The new value of *y, from element `at` of x. It reads only what the change needs. */
C_ACC_FUNCTION element changed(int change, element alpha, C_ACC_GLOBAL const void *x,
                               c_acc_int64 at, C_ACC_GLOBAL const element *y) {
  if (change == CHANGE_FILL) return alpha;
  if (change == CHANGE_SCALE) return element_times(alpha, *y);
  if (change == CHANGE_CONJUGATE) return element_conjugate(*y);
  if (change == CHANGE_AXPY)
    return element_plus(element_times(alpha, ((C_ACC_GLOBAL const element *)x)[at]), *y);
  element value = element_zero();
  if (change == CHANGE_FROM_FLOAT) CONVERT(float, 1);
  if (change == CHANGE_FROM_COMPLEX_FLOAT) CONVERT(float, 2);
#if C_ACC_HAS_DOUBLE
  if (change == CHANGE_FROM_DOUBLE) CONVERT(double, 1);
  if (change == CHANGE_FROM_COMPLEX_DOUBLE) CONVERT(double, 2);
#endif
  return value;
}

#endif
