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

enum { MAX_TILINGS = 3 };

/* Lists those that suit, the fastest first, and returns their number. The last one is the direct
 * kernel on the portable tile, which runs on every device. */
int tilings_choose(const struct target *target, c_smm_type type, struct block_sizes sizes,
                   struct tiling tilings[MAX_TILINGS]);

static inline enum kernel tiling_kernel(const struct tiling *tiling) {
  return tiling->producers ? KERNEL_STAGED : KERNEL_DIRECT;
}

static inline int tiling_threads(const struct tiling *tiling) {
  return (tiling->strips_m * tiling->strips_n + tiling->producers) *
         fragment_of(tiling->tile).lanes;
}

static inline struct band_shape tiling_row_bands(const struct tiling *tiling) {
  return (struct band_shape){fragment_of(tiling->tile).m, tiling->rows, tiling->used_strips_m,
                             tiling->piece_edge};
}

static inline struct band_shape tiling_column_bands(const struct tiling *tiling) {
  return (struct band_shape){fragment_of(tiling->tile).n, tiling->columns, tiling->strips_n,
                             tiling->piece_edge};
}

#endif
