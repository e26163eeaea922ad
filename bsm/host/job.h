/* What all the steps of one product read.
 *
 * The result is cut into tiles, whose sums fit into a core's L2 cache (groups.h). The operands are
 * cut into segments to match (factor.h), and the pairs of segments that meet in each tile are
 * listed (batch.h). One thread then finds the tile's blocks (tile.h), computes them (accumulate.h),
 * and sets aside those that pass the filter (staging.h). Nothing depends on which thread that is,
 * so the bits are the same in every run. */
#ifndef BSM_HOST_JOB_H
#define BSM_HOST_JOB_H

#include "factor.h"
#include "kernel.h"

struct job {
  const struct product *product;
  int edge; /* of a tile, unless it has a larger block */
  struct groups rows, columns;
  struct factors factors; /* zeroed if the product does not multiply */
  struct kernel kernel;
};

#endif
