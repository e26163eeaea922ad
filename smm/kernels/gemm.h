/* What the kernels for dense products share.
 *
 * Besides what element.h needs, the host defines the edges TILE_M and TILE_N of a group's tile, and
 * TRANSA and TRANSB as in c_smm_operation. */
#ifndef SMM_KERNELS_GEMM_H
#define SMM_KERNELS_GEMM_H

#include "element_arithmetic.h"
#include "gemm_tiles.h"

#define IS_TRANSPOSED(operation) ((operation) != 0)

C_ACC_FUNCTION element conjugated_for(int operation, element x) {
  return operation == 2 ? element_conjugate(x) : x;
}

/* The tile of this group of threads, and its slice of k. */
C_ACC_FUNCTION gemm_tile own_tile(gemm_sizes sizes, gemm_launch launch,
                                  C_ACC_GLOBAL const gemm_member *table) {
  const c_acc_int64 number = launch.first_tile + c_acc_group_index(0);
  const gemm_member member = member_of_tile(number, TILE_M, TILE_N, sizes, launch, table);
  gemm_tile tile =
      tile_of_member(number, TILE_M, TILE_N, member, IS_TRANSPOSED(TRANSA), IS_TRANSPOSED(TRANSB));
  const c_acc_int64 skipped = c_acc_group_index(1) * launch.slice_depth;
  tile.sizes.k = MIN(launch.slice_depth, tile.sizes.k - skipped);
  tile.offsets.a += IS_TRANSPOSED(TRANSA) ? skipped : skipped * tile.sizes.lda;
  tile.offsets.b += IS_TRANSPOSED(TRANSB) ? skipped * tile.sizes.ldb : skipped;
  tile.offsets.c += c_acc_group_index(1) * launch.slice_stride;
  return tile;
}

#endif
