/* The kernels for transposes and norms: what each is compiled for, its source, and its groups. */
#ifndef SMM_BLOCKS_VARIANT_H
#define SMM_BLOCKS_VARIANT_H

#include "common/target.h"
#include "common/type.h"

enum { TRANSPOSE_TILE_EDGE = 32 };

enum method {
  TRANSPOSE_IN_SHARED_MEMORY, /* for one shape */
  TRANSPOSE_IN_TILES,         /* for any shape */
  NORMS_BY_WARPS,
  NORMS_BY_GROUPS /* for blocks that are too few to fill the device with a warp each */
};

/* It has no padding, so it is compared as bytes. What a method does not use is zero. */
struct variant {
  enum method method;
  c_smm_type type;
  int32_t has_wide_offsets;
  int32_t rows, columns;
  c_smm_type norm_type;
};

/* The threads of a group, and the blocks that it takes. */
struct group {
  int threads, blocks;
};

/* What a block takes of shared memory, to be transposed there. */
size_t transposed_block_bytes(const struct variant *variant);

/* The caller frees source->text. */
c_acc_status variant_source(const struct variant *variant, const struct target *target,
                            struct group *group, c_acc_kernel_source *source);

#endif
