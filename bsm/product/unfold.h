/* The index of the full matrix that a stored triangle stands for. The call holds the arrays. */
#ifndef BSM_UNFOLD_H
#define BSM_UNFOLD_H

#include "bsm/base/matrix.h"
#include "bsm/device/scan.h"

#define UNFOLD_KERNELS (BUCKET_KERNELS | KERNEL_BIT(UNFOLD_INDEX))
#define GRAPH_KERNELS (UNFOLD_KERNELS | KERNEL_BIT(LIST_COLUMNS) | KERNEL_BIT(SORT_BUCKETS))

/* Lists twice as many blocks as are stored, as bsm_unfold_index describes. */
c_acc_status unfold_index(struct launcher *launcher, const struct matrix *matrix,
                          const int32_t **rows, const int32_t **columns);

/* Compressed rows, with ascending columns. */
struct graph {
  const int64_t *row_starts;
  const int32_t *columns;
};

/* It takes a general matrix too, and then gives that one's own arrays. */
c_acc_status unfold_graph(struct launcher *launcher, const struct matrix *matrix,
                          struct graph *graph);

#endif
