/* A panel is the part of A and B that a warp loads from global memory at once.
 *
 * The host defines DEPTH, the steps along k in a panel. */
#ifndef SMM_KERNELS_PANEL_H
#define SMM_KERNELS_PANEL_H

#include "warp.h"

#define PANEL (DEPTH * FRAGMENT_K)

C_ACC_FUNCTION void multiply_panel(sums *piece, const fragments *panel, int width, int rows,
                                   int columns) {
  UNROLL
  for (int s = 0; s < DEPTH; ++s)
    if (s * FRAGMENT_K < width) sums_add_product(piece, &panel[s], rows, columns, 0);
}

#endif
