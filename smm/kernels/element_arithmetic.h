/* The arithmetic on elements that stacks have no use for. The host defines what element.h needs. */
#ifndef SMM_KERNELS_ELEMENT_ARITHMETIC_H
#define SMM_KERNELS_ELEMENT_ARITHMETIC_H

#include "element.h"

C_ACC_FUNCTION element element_plus(element x, element y) {
  for (int p = 0; p < PARTS; ++p) x.part[p] += y.part[p];
  return x;
}

C_ACC_FUNCTION element element_conjugate(element x) {
  if (PARTS == 2) x.part[PARTS - 1] = -x.part[PARTS - 1];
  return x;
}

C_ACC_FUNCTION bool element_is_zero(element x) { return x.part[0] == 0 && x.part[PARTS - 1] == 0; }

/* beta * *c, which as in BLAS does not read *c if beta is zero. */
C_ACC_FUNCTION element element_scaled(element beta, C_ACC_GLOBAL const element *c) {
  return element_is_zero(beta) ? element_zero() : element_times(beta, *c);
}

#endif
