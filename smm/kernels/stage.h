/* The staged kernel's shared memory is a ring of stages, each with a panel of A and one of B.
 *
 * A panel is cut along k into FRAGMENT_K slices, and a lane reads only from the slice of its
 * tile_depth: the order of the terms of a sum is free. With slices that start 32 bytes apart in the
 * banks, the lanes of a load then never meet in a bank, whatever the block's height.
 *
 * A B that is stored k x n stays so in the stage. Each of its columns holds a part of every slice.
 *
 * The host defines the shape M, N, K; the group's WARPS_M by WARPS_N warps; the number of STAGES;
 * DEPTH, the steps along k in a panel; A_ELEMENTS and B_ELEMENTS, the sizes of a stage's panels;
 * and A_PITCH and B_PITCH, the distances between their columns. */
#ifndef SMM_KERNELS_STAGE_H
#define SMM_KERNELS_STAGE_H

#include "warp.h"

#define TILE_M MIN(M, WARPS_M *WARP_M)
#define TILE_N MIN(N, WARPS_N *WARP_N)
#define PANEL MIN(K, DEPTH *FRAGMENT_K)
#define LAST_WIDTH ((K - 1) % PANEL + 1)
#define STAGE_ELEMENTS (A_ELEMENTS + B_ELEMENTS)

/* The columns in a slice of a panel of `width`. */
#define STEPS(width) DIVIDE_UP(width, FRAGMENT_K)

/* From one slice to the next, in elements, with 16 bytes to spare for a copy that is rounded out.
 */
#define SLICE(height)                                                                              \
  (((STEPS(PANEL) * (height)*ELEMENT_BYTES + 47) / 64 * 64 + 32) / ELEMENT_BYTES)

/* From one slice to the next, within such a column of B. */
#define B_COLUMN_SLICE (B_PITCH / FRAGMENT_K)

#endif
