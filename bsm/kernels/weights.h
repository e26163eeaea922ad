/* What a panel knows of each of its blocks: its weight, and where it is packed.
 *
 * A product counts if the weights of its two blocks give at least eps. That of B is its norm, and
 * that of A its norm times |alpha| and the number of blocks in its row. */
#ifndef BSM_KERNELS_WEIGHTS_H
#define BSM_KERNELS_WEIGHTS_H

#include "basics.h"

/* A NaN, with which no product counts. A block that holds a NaN has an infinite norm instead. */
#define ABSENT (GREATEST_MAGNITUDE * 2 * 0)

/* A weight is never zero, so that its product with an infinite one counts. */
C_ACC_FUNCTION magnitude weight_of(magnitude norm) { return fmax(norm, LEAST_MAGNITUDE); }

C_ACC_FUNCTION magnitude weight_in_a(magnitude norm, magnitude alpha, int row_blocks) {
  return weight_of(weight_of(norm) * alpha * row_blocks);
}

/* In quads. `starts` is NULL if all blocks have as many. */
C_ACC_FUNCTION unsigned packed_start(C_ACC_GLOBAL const c_acc_int64 *starts, unsigned quads_each,
                                     int block) {
  return starts ? starts[block] : block * quads_each;
}

#endif
