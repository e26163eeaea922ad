/* Between a stored triangle and the full matrix that it stands for. */
#ifndef BSM_HOST_TRIANGLE_H
#define BSM_HOST_TRIANGLE_H

#include "bsm/base/matrix.h"
#include "team.h"

/* The stored blocks, and then the mirror images of those above the diagonal, if it is a triangle.
 */
struct full_index {
  int64_t blocks;
  const int32_t *rows, *columns;
  const int32_t *originals; /* the stored block of each image; NULL for a general matrix */
};

/* The call holds the arrays, unless they are the matrix's own. */
c_acc_status full_index_make(const struct team *team, const struct matrix *matrix,
                             struct full_index *index);

/* A column-major block of a symmetric or Hermitian matrix. */
struct mirrored_block {
  const struct matrix *matrix;
  const char *values;
  int height, width;
};

/* Writes `count` elements of the block's mirror image, from its element `first` on. */
void mirror_copy(struct mirrored_block block, int64_t first, int64_t count, char *to);

/* Gives a diagonal block the matrix's symmetry, from its upper half. */
void mirror_upper_half(const struct matrix *matrix, char *values, int edge);

#endif
