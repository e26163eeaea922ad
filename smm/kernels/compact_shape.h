/* The first integer of an entry of C_SMM_MIXED_COMPACT, for the host and the kernels alike. */
#ifndef SMM_KERNELS_COMPACT_SHAPE_H
#define SMM_KERNELS_COMPACT_SHAPE_H

#define COMPACT_EDGE_BITS 10
#define COMPACT_SHAPE(m, n, k) ((m) | (n) << COMPACT_EDGE_BITS | (k) << 2 * COMPACT_EDGE_BITS)

/* `which` is 0 for m, 1 for n and 2 for k. */
#define COMPACT_EDGE(shape, which)                                                                 \
  ((shape) >> (which)*COMPACT_EDGE_BITS & ((1 << COMPACT_EDGE_BITS) - 1))

#endif
