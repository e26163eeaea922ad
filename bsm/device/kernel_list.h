/* The kernels in bsm/kernels, and the source of each. This needs no device. */
#ifndef BSM_KERNEL_LIST_H
#define BSM_KERNEL_LIST_H

#include "bsm/kernels/layout.h"
#include "common/type.h"

enum kernel {
  KERNEL_SUM_SPANS,
  KERNEL_SCAN,
  KERNEL_COUNT_KEYS,
  KERNEL_FILL_BUCKETS,
  KERNEL_SORT_BUCKETS,
  KERNEL_MEASURE_ROWS,
  KERNEL_WRITE_ROWS,
  KERNEL_READ_PLACES,
  KERNEL_READ_OFFSETS,
  KERNEL_ADD_ONE,
  KERNEL_MEASURE_KEPT,
  KERNEL_LIST_KEPT,
  KERNEL_MOVE_BLOCKS,
  KERNEL_SUM_BLOCKS,
  KERNEL_FOLD_BLOCKS,
  KERNEL_FOLD_INDEX,
  KERNEL_UNFOLD_INDEX,
  KERNEL_LIST_COLUMNS,
  KERNEL_LINK_BLOCKS,
  KERNEL_LIST_OVERLAPS,
  KERNEL_SCREEN,
  KERNEL_COMBINE,
  KERNEL_SCALE,
  KERNEL_CONVERT,
  KERNEL_CHANGE_DIAGONAL,
  KERNEL_MOVE_OVERLAPS,
  KERNEL_REDUCE,
  KERNEL_SUM_DIAGONAL,
  KERNEL_BLOCK_NORMS,
  KERNEL_SUM_ROWS,
  KERNEL_SMOOTH,
  KERNEL_RELABEL,
  KERNEL_FIND_NEAREST,
  KERNEL_MERGE,
  KERNEL_COUNT_QUADS,
  KERNEL_PACK,
  KERNEL_FIND_SLABS,
  KERNEL_PANELS_OF_A,
  KERNEL_PANELS_OF_B,
  KERNEL_COUNT_TILES,
  KERNEL_LIST_TILES,
  KERNEL_ORDER_TILES,
  KERNEL_DENSE_PANELS,
  KERNEL_DENSE_TILES,
  KERNEL_PLAN_STEPS,
  KERNEL_LIST_BLOCKS,
  KERNEL_LINK_PIECES,
  KERNEL_DIRECT,
  KERNEL_STAGED,
  KERNEL_FILTER_NEW,
  KERNEL_FILTER_OLD,
  KERNEL_ROUTE,
  KERNEL_LINE_UP,
  KERNEL_PICK,
  KERNEL_MARK,
  KERNEL_SELECT,
  KERNEL_RENUMBER,
  KERNEL_PLACE_OFFSETS,
  KERNEL_GATHER,
  KERNEL_COUNT
};

typedef uint64_t kernel_set;
_Static_assert(KERNEL_COUNT < 64, "a set has a bit for each kernel");
#define KERNEL_BIT(name) ((kernel_set)1 << KERNEL_##name)

/* How a product's arithmetic is laid out: the constants of strip.h and ring.h. It has no padding,
 * so it is compared as bytes. */
struct tiling {
  int tile;
  int rows, columns;      /* of fragments that a warp holds */
  int strips_m, strips_n; /* in a band */
  int used_strips_m;      /* fewer than strips_m for a small product; no kernel depends on it */
  int piece_edge;
  int has_whole_strips;
  int row_quads, depth_quads;
  int has_deep_blocks;
  int has_finite_operands; /* assumed until a plan finds an infinity or a NaN */
  int producers;           /* 0 for the direct kernel, which does not use the rest */
  int stages, ring_bytes;
  int has_static_ring;
  int groups; /* on a compute unit */
};

/* What kernels are compiled for. Most depend on a part of it, or on none. */
struct kernel_variant {
  c_smm_type type;
  int wide_threads; /* in the groups of tiles.cl */
  struct tiling tiling;
};

/* Zeroes what the kernel does not depend on. */
struct kernel_variant variant_for(enum kernel kernel, const struct kernel_variant *variant);

/* The caller frees source->text. */
c_acc_status kernel_source_of(enum kernel kernel, const struct kernel_variant *variant,
                              c_acc_kernel_source *source);

#endif
