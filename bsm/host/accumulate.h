/* The arithmetic of a tile. Its pairs are taken a chunk at a time, whose operands fit into the L2
 * cache beside the sums. Each block adds its products of the chunk in one go, while the next
 * chunk's operands are prefetched. */
#ifndef BSM_HOST_ACCUMULATE_H
#define BSM_HOST_ACCUMULATE_H

#include "tile.h"

enum { SLOTS = MOST_TERMS, MOST_SPANS = 2048 };

struct chunk {
  int32_t depths[SLOTS]; /* each pair has a slot */
  double mean_depth;
  uint32_t rows, columns; /* a bit for each lane that has a block */
  const char *a[LANES][SLOTS], *b[LANES][SLOTS];
  int visit_count;
  struct visit {
    const struct cell *cell;
    uint64_t slots; /* a bit for each that has a product for the block */
  } visits[LANES * LANES + 1];
  int span_count;
  int64_t span_bytes;
  struct span spans[MOST_SPANS + 1]; /* the operands */
};

/* One thread's scratch. `slots` is all zeros between uses. */
struct accumulator {
  alignas(64) uint64_t slots[LANES][LANES];
  struct chunk chunks[2];
  struct term terms[SLOTS];
};

/* The elements of each block that are wanted. It may reach beyond a block. */
struct window {
  int row, rows, column, columns;
};

#define WHOLE_BLOCKS ((struct window){0, C_SMM_MAX_EDGE, 0, C_SMM_MAX_EDGE})

/* Adds the products of some of a tile's pairs to its sums. */
void accumulate(const struct job *job, const struct tile *tile, struct pairs pairs,
                struct window window, struct accumulator *scratch, char *sums);

#endif
