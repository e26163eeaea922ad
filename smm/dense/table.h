/* A group's table, as kernels/gemm_tiles.h describes it. */
#ifndef SMM_DENSE_TABLE_H
#define SMM_DENSE_TABLE_H

#include "product.h"
#include "smm/base/call.h"

struct table {
  gemm_member *members; /* pinned memory; NULL for a batch, which needs no table */
  size_t bytes;
  int64_t tiles;
  gemm_launch launch; /* for all tiles, in one slice */
};

c_acc_status table_make(const struct call *call, const struct product *product, int tile_m,
                        int tile_n, struct table *table);

/* Call this once the work is enqueued. Returns its own failure, or else `status`. */
c_acc_status table_free(const struct call *call, const struct table *table, c_acc_status status);

#endif
