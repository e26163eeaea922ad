/* Dense products in which each thread computes single elements of C. It needs no shared memory and
 * no warps, and stands in where gemm.cl does not fit or fails its check.
 *
 * Besides what gemm.h needs, the host defines the THREADS in a group. */
#include "gemm.h"

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 1)
    smm_gemm_plain(C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b,
                   C_ACC_GLOBAL element *c, C_ACC_GLOBAL const gemm_member *table, element alpha,
                   element beta, gemm_sizes sizes, gemm_launch launch) {
  c_acc_await_previous();
  const gemm_tile tile = own_tile(sizes, launch, table);
  const c_acc_int64 lda = tile.sizes.lda, ldb = tile.sizes.ldb;
  if (!tile.sizes.k) alpha = element_zero();
  for (int at = c_acc_thread_index(0); at < TILE_M * TILE_N; at += THREADS) {
    const int i = at % TILE_M, j = at / TILE_M;
    if (i >= tile.sizes.m || j >= tile.sizes.n) continue;
    element sum = element_zero();
    for (c_acc_int64 l = 0; l < tile.sizes.k; ++l) {
      const element x = a[tile.offsets.a + (IS_TRANSPOSED(TRANSA) ? l + i * lda : i + l * lda)];
      const element y = b[tile.offsets.b + (IS_TRANSPOSED(TRANSB) ? j + l * ldb : l + j * ldb)];
      sum = element_plus(sum, element_times(conjugated_for(TRANSA, x), conjugated_for(TRANSB, y)));
    }
    C_ACC_GLOBAL element *to = c + tile.offsets.c + i + j * tile.sizes.ldc;
    *to = element_plus(element_times(alpha, sum), element_scaled(beta, to));
  }
}
