/* What a plan comes to, for one problem: the host's mirror of the sizes in the kernels. */
#ifndef SMM_GEOMETRY_H
#define SMM_GEOMETRY_H

#include "common/target.h"
#include "plan.h"
#include "smm/base/problem.h"

enum {
  COUNTERS = 64, /* of a mixed stack's m * n * k: doubles, each on a cache line of its own */
  COUNTERS_BYTES = COUNTERS * CACHE_LINE_BYTES,
  ORDER_INDEX_BITS = 15,
  ORDER_GROUPS = 8, /* each has a byte of one 64-bit flag */
  BIN_GROUPS = 8    /* for each segment of a stack */
};

struct geometry {
  int threads; /* in a group */
  int teams;   /* in a group: a team works on one tile of C for one share */
  int tiles;   /* in a C block of fixed shape */
  int tile_elements;
  int window;           /* entries that a group sorts at once */
  int a_pitch, b_pitch; /* from one column of a stage to the next */
  int a_stage, b_stage; /* elements that a stage holds of each */
  size_t shared_bytes;
  bool overlaps; /* the kernel may run beside the stack before it; see multiply/overlap.h */
};

/* An error if the plan does not suit the problem or the target. */
c_acc_status geometry_of(const struct plan *plan, const struct problem *problem,
                         const struct target *target, struct geometry *geometry);

#endif
