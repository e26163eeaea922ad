/* Chooses the arithmetic kernel and its layout, from the device and the block sizes. */
#ifndef BSM_TILING_H
#define BSM_TILING_H

#include "bsm/base/banding.h"
#include "bsm/device/kernel_list.h"
#include "common/target.h"

/* The block sizes along the three axes of a product. */
struct block_sizes {
  const struct partition *m, *n, *k;
};

struct tiling tiling_choose(const struct target *target, c_smm_type type, struct block_sizes sizes);

/* The direct kernel on the portable tile, which runs on every device. */
struct tiling tiling_portable(void);

static inline enum kernel tiling_kernel(const struct tiling *tiling) {
  return tiling->producers ? KERNEL_STAGED : KERNEL_DIRECT;
}

static inline int tiling_threads(const struct tiling *tiling) {
  return (tiling->strips_m * tiling->strips_n + tiling->producers) *
         fragment_of(tiling->tile).lanes;
}

static inline struct band_shape tiling_row_bands(const struct tiling *tiling) {
  return (struct band_shape){fragment_of(tiling->tile).m, tiling->rows, tiling->strips_m,
                             tiling->piece_edge};
}

static inline struct band_shape tiling_column_bands(const struct tiling *tiling) {
  return (struct band_shape){fragment_of(tiling->tile).n, tiling->columns, tiling->strips_n,
                             tiling->piece_edge};
}

#endif
