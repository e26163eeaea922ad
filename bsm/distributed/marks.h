/* Tells the host which rows or columns a rank's blocks lie in, and how heavy they are there. */
#ifndef BSM_MARKS_H
#define BSM_MARKS_H

#include "bsm/algebra/runner.h"

struct marks {
  int32_t count;
  int32_t *on_device; /* for each line: 0, or the level of its heaviest block */
};

c_acc_status marks_begin(struct runner *runner, int32_t count, struct marks *marks);

/* `lines` are the rows or the columns of the blocks. `norms` is NULL, or has those of whole rows of
 * A, which the product multiplies by `alpha`. */
c_acc_status marks_raise(struct runner *runner, const struct marks *marks,
                         const struct storage *blocks, const int32_t *lines, const void *norms,
                         double alpha);

/* Blocks for the stream. */
c_acc_status marks_read(struct runner *runner, const struct marks *marks, const int32_t **levels);

#endif
