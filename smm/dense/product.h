/* A client's dense products, checked: a batch, which may be of one, or a group. */
#ifndef SMM_DENSE_PRODUCT_H
#define SMM_DENSE_PRODUCT_H

#include "common/type.h"
#include "smm/base/host_prelude.h"
#include "smm/kernels/gemm_tiles.h"

/* No C is empty. With an alpha of zero each k is zero, and a real type has no C_SMM_OP_C. */
struct product {
  c_smm_type type;
  c_smm_operation transa, transb;
  union scalar alpha, beta;
  const char *a, *b; /* NULL if each k is zero */
  char *c;
  int64_t count;
  gemm_sizes sizes;     /* of a batch */
  gemm_offsets strides; /* of a batch */
  gemm_member *members; /* of a group, in host memory; else NULL */
};

/* Of multiply-adds. */
static inline double gemm_work(gemm_sizes sizes) {
  return (double)sizes.m * (double)sizes.n * (double)sizes.k;
}

static inline int64_t gemm_count_tiles(gemm_sizes sizes, int tile_m, int tile_n) {
  return DIVIDE_UP(sizes.m, tile_m) * DIVIDE_UP(sizes.n, tile_n);
}

/* The batch that is only the product with these sizes and offsets. */
static inline struct product product_alone(const struct product *all, gemm_sizes sizes,
                                           gemm_offsets offsets) {
  const int64_t element = type_bytes(all->type);
  return (struct product){all->type,
                          all->transa,
                          all->transb,
                          all->alpha,
                          all->beta,
                          sizes.k ? all->a + offsets.a * element : NULL,
                          sizes.k ? all->b + offsets.b * element : NULL,
                          all->c + offsets.c * element,
                          .count = 1,
                          .sizes = sizes};
}

/* Sums over all products, with tiles of that size. A tile's depth is its k. */
struct totals {
  double tiles, work, depth, greatest_depth;
};

static inline struct totals product_totals(const struct product *product, int tile_m, int tile_n) {
  struct totals totals = {0};
  const double each = product->members ? 1 : (double)product->count;
  for (int64_t i = 0; i < (product->members ? product->count : 1); ++i) {
    const gemm_sizes sizes = product->members ? product->members[i].sizes : product->sizes;
    const double tiles = each * (double)gemm_count_tiles(sizes, tile_m, tile_n);
    totals.tiles += tiles;
    totals.work += each * gemm_work(sizes);
    totals.depth += tiles * (double)sizes.k;
    totals.greatest_depth = MAX(totals.greatest_depth, (double)sizes.k);
  }
  return totals;
}

#endif
