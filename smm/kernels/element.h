/* An element of a matrix, real or complex.
 *
 * The host defines REAL (float or double), REAL_BYTES (its size) and PARTS (2 for a complex type,
 * and else 1). */
#ifndef SMM_KERNELS_ELEMENT_H
#define SMM_KERNELS_ELEMENT_H

#include "macros.h"

#define ELEMENT_BYTES (PARTS * REAL_BYTES)

typedef REAL real;

typedef struct __attribute__((aligned(PARTS * sizeof(real)))) {
  real part[PARTS];
} element;

C_ACC_FUNCTION element element_zero(void) {
  const element zero = {{0}};
  return zero;
}

C_ACC_FUNCTION element element_times(element x, element y) {
  element product = {{x.part[0] * y.part[0]}};
#if PARTS == 2
  /* Not with -=, of which Intel's compiler for CPUs can lose the second term. */
  product.part[0] = x.part[0] * y.part[0] - x.part[1] * y.part[1];
  product.part[1] = x.part[0] * y.part[1] + x.part[1] * y.part[0];
#endif
  return product;
}

#if REAL_BYTES == 4
C_ACC_FUNCTION void element_add_atomically(C_ACC_GLOBAL element *sum, element value) {
  UNROLL
  for (int p = 0; p < PARTS; ++p) c_acc_atomic_add_float(&sum->part[p], value.part[p]);
}
#elif C_ACC_HAS_ATOMIC_DOUBLE
C_ACC_FUNCTION void element_add_atomically(C_ACC_GLOBAL element *sum, element value) {
  UNROLL
  for (int p = 0; p < PARTS; ++p) c_acc_atomic_add_double(&sum->part[p], value.part[p]);
}
#endif

#endif
