/* One rank's share of a product. It numbers only the rows and columns that its blocks lie in, so
 * its cost does not grow with the whole matrix, and then multiplies as a single device does. */
#ifndef BSM_SHARE_H
#define BSM_SHARE_H

#include "exchange.h"

#define SHARE_KERNELS                                                                              \
  (PATTERN_KERNELS | KERNEL_BIT(MARK) | KERNEL_BIT(RENUMBER) | KERNEL_BIT(PLACE_OFFSETS))

struct share {
  const struct product *product; /* for its sizes, factors and options */
  /* The blocks of op(A), op(B) and C, in any order and without row starts. One with a negative row
   * is left out. */
  struct storage a, b, c;
  const struct distribution *rows, *inner,
      *columns;               /* for their orders; the last two may be NULL */
  const uint32_t *row_blocks; /* in host memory: of each whole row of op(A), if k is divided */
};

/* Gives the result's blocks in the same form, and adds its flops and phases to the report. It takes
 * no collective step. */
c_acc_status share_multiply(struct runner *runner, const struct share *share, c_bsm_report *report,
                            struct storage *result);

/* Makes a storage with the sizes of `shape` from results that have no block in common, and frees
 * those. */
c_acc_status shares_join(struct runner *runner, const struct matrix *shape,
                         const struct storage *results, int count, struct storage *joined);

#endif
