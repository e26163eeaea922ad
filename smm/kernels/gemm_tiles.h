/* How dense products are cut into tiles of C, which are numbered from 0 over all the products of a
 * call. The host includes this too. */
#ifndef SMM_KERNELS_GEMM_TILES_H
#define SMM_KERNELS_GEMM_TILES_H

#include "macros.h"

typedef struct {
  c_acc_int64 m, n, k, lda, ldb, ldc;
} gemm_sizes;

/* In elements, from the start of each array. */
typedef struct {
  c_acc_int64 a, b, c;
} gemm_offsets;

/* One product of a call. A group has a table of these, and behind it the number of each tile's
 * member, as an int. */
typedef struct {
  gemm_sizes sizes;
  gemm_offsets offsets;
  c_acc_int64 first_tile;
} gemm_member;

typedef struct {
  gemm_offsets strides;      /* between the products of a batch */
  c_acc_int64 table_members; /* of a group; 0 for a batch */
  c_acc_int64 first_tile;    /* of this launch */
  /* With few tiles, k is cut into slices along the grid's second axis. Each has a C of its own. */
  c_acc_int64 slice_depth, slice_stride;
} gemm_launch;

/* The part of a product that gives one tile: some rows of op(A) times some columns of op(B). */
typedef struct {
  gemm_sizes sizes; /* m and n are the rows and columns of the tile */
  gemm_offsets offsets;
} gemm_tile;

C_ACC_FUNCTION gemm_member member_of_tile(c_acc_int64 tile, int tile_m, int tile_n,
                                          gemm_sizes sizes, gemm_launch launch,
                                          C_ACC_GLOBAL const gemm_member *table) {
  if (launch.table_members)
    return table[((C_ACC_GLOBAL const int *)(table + launch.table_members))[tile]];
  const c_acc_int64 tiles = DIVIDE_UP(sizes.m, tile_m) * DIVIDE_UP(sizes.n, tile_n);
  const c_acc_int64 i = tile / tiles;
  const gemm_member member = {
      sizes, {i * launch.strides.a, i * launch.strides.b, i * launch.strides.c}, i * tiles};
  return member;
}

/* Tiles go down the columns of a band that is a few tiles high. Those that run at the same time
 * then form a squarish patch, and find each other's panels in the cache. */
C_ACC_FUNCTION gemm_tile tile_of_member(c_acc_int64 tile, int tile_m, int tile_n,
                                        gemm_member member, bool is_a_transposed,
                                        bool is_b_transposed) {
  const int band = 8;
  const gemm_sizes whole = member.sizes;
  const c_acc_int64 band_tiles = band * DIVIDE_UP(whole.n, tile_n);
  const c_acc_int64 top = (tile - member.first_tile) / band_tiles * band;
  const c_acc_int64 place = (tile - member.first_tile) % band_tiles;
  const c_acc_int64 height = MIN(band, DIVIDE_UP(whole.m, tile_m) - top);
  const c_acc_int64 row = (top + place % height) * tile_m, column = place / height * tile_n;
  gemm_tile found = {whole, member.offsets};
  found.sizes.m = MIN(tile_m, whole.m - row);
  found.sizes.n = MIN(tile_n, whole.n - column);
  found.offsets.a += is_a_transposed ? row * whole.lda : row;
  found.offsets.b += is_b_transposed ? column : column * whole.ldb;
  found.offsets.c += row + column * whole.ldc;
  return found;
}

#endif
