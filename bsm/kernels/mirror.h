/* For kernels that read a block of a symmetric or Hermitian matrix as its mirror image. */
#ifndef BSM_KERNELS_MIRROR_H
#define BSM_KERNELS_MIRROR_H

#include "team.h"

/* Where element `at` of a block with that height and width lies in its mirror image. */
C_ACC_FUNCTION int mirrored_place(unsigned at, unsigned height, unsigned width) {
  return at / height + at % height * width;
}

C_ACC_FUNCTION element mirrored_value(element x, int symmetry) {
  if (PARTS == 2 && symmetry == SYMMETRY_HERMITIAN) x.part[PARTS - 1] = -x.part[PARTS - 1];
  return x;
}

#endif
