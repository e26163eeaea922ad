/* A microkernel adds the products of several pairs of blocks into one tile of C. */
#ifndef SMM_HOST_MICROKERNEL_H
#define SMM_HOST_MICROKERNEL_H

#include "smm/base/problem.h"

enum {
  MAX_TILE_EDGE = 96,
  MAX_TILE_BYTES = MAX_TILE_EDGE * MAX_TILE_EDGE * 8,
  LOOKAHEAD = 16 /* the most pairs by which a microkernel's prefetches are ahead */
};

/* An edge is cut into `large` parts of `size`, and then `small` ones that are smaller by one. */
struct parts {
  uint8_t size, large, small;
};

/* A part of the tile as patches.h multiplies it: sums += left * right. */
struct area {
  int height, k, tile_height;
  ptrdiff_t left_step, right_step, right_across; /* in bytes: along k, and between columns */
  ptrdiff_t prefetch_step; /* the bytes that a patch prefetches for each step */
  int right_prefetched;    /* after so many bytes of the right factor, patches prefetch the left */
  struct parts vectors, columns[2]; /* the columns in large parts of the vectors, and in small */
};

struct microkernel {
  struct problem problem; /* with a shape */
  int m, n;               /* of the tile, which is packed; A and B keep the problem's heights */
  /* It may overwrite the first `count` addresses of each list. There is at least one. Each list
   * goes on for as many again, or for LOOKAHEAD, with the blocks to prefetch. */
  void (*run)(const struct microkernel *self, const char **a, const char **b, int count,
              void *tile);
  void (*code)(void);       /* libxsmm's */
  int batch;                /* pairs that are multiplied together, so that they stay in L1 */
  struct area upper, lower; /* the lower one is transposed: left is B, and right is A */
};

/* Each completes a microkernel whose sizes are set, or returns false if it has none for them. */
bool microkernel_use_loops(struct microkernel *microkernel);
bool microkernel_use_libxsmm(struct microkernel *microkernel);

/* The same, for a processor and a problem that are known to suit. These exist only on x86-64. */
void microkernel_complete_avx2_double(struct microkernel *microkernel);
void microkernel_complete_avx2_float(struct microkernel *microkernel);
void microkernel_complete_avx512_double(struct microkernel *microkernel);

/* Whether libxsmm may generate code for this shape of a mixed stack. */
bool libxsmm_admits(const struct problem *problem);

#endif
