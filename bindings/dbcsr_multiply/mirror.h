/* DBCSR's symmetries. A matrix that has one stores its upper triangle, but multiplies and
 * distributes it as a checkerboard: of blocks (i, j) and (j, i), it takes the upper one if i + j is
 * even, and else the lower one. */
#ifndef DBCSR_MULTIPLY_MIRROR_H
#define DBCSR_MULTIPLY_MIRROR_H

#include "access.h"
#include "common/type.h"

static inline bool is_on_checkerboard(int32_t row, int32_t column) {
  return (row <= column) == ((row + column) % 2 == 0);
}

/* The matrix's shape in c_bsm, which stores it as a triangle only if it has that symmetry too. */
c_bsm_shape shape_of(const struct description *matrix);

/* Writes the mirror image of a block of `rows` by `columns`: its transpose, with the signs that the
 * symmetry changes. */
void mirror_block(c_smm_type type, char symmetry, const char *from, int32_t rows, int32_t columns,
                  char *to);

#endif
