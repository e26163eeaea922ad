/* What the steps of a product on a device share. */
#ifndef BSM_JOB_H
#define BSM_JOB_H

#include "bsm/base/product.h"
#include "bsm/device/launcher.h"

/* The lists of panels.cl, in device memory. */
struct panels {
  int64_t count;
  int64_t *starts;
  int32_t *keys;
  void *largest, *weights; /* of the kernels' `magnitude` */
  uint32_t *sources;
};

/* op(A) with the rows of C, or op(B) with its columns. */
struct side {
  struct banding *banding;
  struct matrix *banded;     /* the operand whose order the banding follows, and which keeps it */
  const int64_t *row_starts; /* of the operand after its transposition, and for A of each slab */
  const void *packed;
  struct panels panels;
};

struct job {
  const struct product *product;
  struct outcome *outcome;
  struct launcher launcher;
  struct side a, b;
  int slabs;     /* into which k is cut; see batch_shape */
  int row_bands; /* with one for each slab */
  bool is_dense; /* the kernels of dense.cl list the panels and the tiles */

  int64_t *tile_starts, *step_starts; /* of each band of rows, and their totals */
  int64_t tiles, steps;

  /* The rows of C's old blocks, each negative once a computed block stands for it. NULL if the
   * result has none of them. */
  int32_t *old_rows;
};

/* Counts the time since the last phase ended towards `member` of the report. */
#define END_PHASE(job, member)                                                                     \
  product_end_phase((job)->launcher.call, (job)->product, (job)->outcome,                          \
                    &(job)->outcome->report.member)

#endif
