/* op(A) or op(B), indexed for the tiles. A segment is the blocks that one group of lines has at one
 * inner index k: part of a block column of op(A), or of a block row of op(B). */
#ifndef BSM_HOST_FACTOR_H
#define BSM_HOST_FACTOR_H

#include "bsm/base/product.h"
#include "groups.h"

/* A product of two blocks is skipped if that of their weights is below factors.threshold. A weight
 * is the norm, in A times |alpha| and the number of blocks in the row. Without a filter it is 1. */
struct entry {
  double weight;
  uint64_t offset : 63 - LANE_BITS, is_image : 1, lane : LANE_BITS; /* the offset is in bytes */
};

struct segment {
  double heaviest;
  int32_t first; /* entry; the next segment's is the end */
  int32_t group;
  int32_t inner;          /* k's place in the inner order */
  uint16_t depth, extent; /* k's size, and the sum of the blocks' other sizes */
};

struct factor {
  /* The blocks are column-major, with op applied. A complex block of B is two real ones: its real
   * parts, and then its imaginary parts. The second array has the mirror images of a triangle's
   * blocks, at the same offsets. */
  const char *values[2];
  struct entry *entries;
  struct segment *segments; /* of A by group and then inner; of B by inner and then group */
  int64_t segment_count;
  int64_t *starts; /* in `segments`: of each group in A, and of each inner in B */
};

static inline const char *factor_block(const struct factor *factor, struct entry entry) {
  return factor->values[entry.is_image] + entry.offset;
}

struct factors {
  struct factor a, b;
  int32_t *row_blocks; /* how many op(A) has in each row, in the groups' order */
  double threshold;
};

/* For a product that multiplies. `inner_order` may be NULL. */
c_acc_status factors_make(const struct team *team, const struct product *product,
                          const struct groups *rows, const struct groups *columns,
                          const struct order *inner_order, struct factors *factors);

#endif
