/* A microkernel adds the products of several pairs of blocks into one tile of C. */
#ifndef SMM_HOST_MICROKERNEL_H
#define SMM_HOST_MICROKERNEL_H

#include "smm/base/problem.h"

enum {
  MAX_TILE_EDGE = 96,
  MAX_TILE_BYTES = MAX_TILE_EDGE * MAX_TILE_EDGE * 8,
  LOOKAHEAD = 16 /* addresses that follow the last of a list, and may be prefetched */
};

/* A microkernel may overwrite the first `count` addresses. */
struct pairs {
  const char **a, **b;
  int count;
};

struct microkernel {
  struct problem problem; /* with a shape */
  int m, n;               /* of the tile, which is packed; A and B keep the problem's heights */
  void (*run)(const struct microkernel *self, struct pairs pairs, void *tile);
  void (*code)(void); /* libxsmm's */
  int batch;          /* pairs that are multiplied together, so that they stay in L1 */
  struct patches {
    int height, width, rows, columns, prefetch_step;
  } upper, lower; /* how avx512.c cuts the tile; the lower part is transposed */
};

/* Each completes a microkernel whose sizes are set, or returns false if it has none for them. */
bool microkernel_use_loops(struct microkernel *microkernel);
bool microkernel_use_libxsmm(struct microkernel *microkernel);
bool microkernel_use_avx512(struct microkernel *microkernel);

#endif
