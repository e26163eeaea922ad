/* The choice of a kernel for dense products, and its text. This needs no device. */
#ifndef SMM_DENSE_TILING_H
#define SMM_DENSE_TILING_H

#include "common/target.h"
#include "product.h"

/* The tiles of gemm.cl from the largest down, and then that of gemm_plain.cl. */
enum { TILE_SIZES = 4, PLAIN_TILE = TILE_SIZES };

struct tiling {
  int size; /* from 0 to PLAIN_TILE */
  int m, n, warps_m, warps_n, groups, threads;
  int panel, stages, edge_padding, depth_padding;
  size_t shared_bytes;
  int slices; /* of k */
};

/* Returns false if that size does not fit the device. The plain one always does. */
bool tiling_of_size(int size, const struct product *product, const struct target *target,
                    struct tiling *tiling);

/* The one that is expected to be fastest. */
struct tiling tiling_choose(const struct product *product, const struct target *target);

/* The caller frees source->text. */
c_acc_status tiling_source(const struct tiling *tiling, const struct product *product,
                           const struct target *target, c_acc_kernel_source *source);

/* The same for the kernel that adds up slices, whose groups have as many threads as a plain one. */
c_acc_status slices_source(c_smm_type type, const struct target *target,
                           c_acc_kernel_source *source);
int plain_threads(const struct target *target);

#endif
