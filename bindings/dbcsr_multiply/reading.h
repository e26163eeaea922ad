/* Lists the blocks of a DBCSR matrix for c_bsm. Most stay where they are; only those that must be
 * transposed or changed are copied. */
#ifndef DBCSR_MULTIPLY_READING_H
#define DBCSR_MULTIPLY_READING_H

#include "mirror.h"
#include "window.h"

/* What becomes of a matrix that has a symmetry. */
enum unfolding {
  AS_TRIANGLE,
  AS_FULL,        /* a general matrix with all mirror images */
  AS_CHECKERBOARD /* a general matrix with one of each pair of blocks; see mirror.h */
};

/* How c_bsm can store the matrix with all its elements. */
static inline enum unfolding natural_unfolding(const struct description *matrix) {
  return shape_of(matrix).symmetry == C_BSM_GENERAL ? AS_FULL : AS_TRIANGLE;
}

/* `window` may be NULL, and applies after the unfolding. The zeroed list must be freed even if the
 * call fails. */
c_acc_status read_blocks(void *matrix, const struct description *description,
                         enum unfolding unfolding, const struct window *window,
                         struct block_list *list);

#endif
