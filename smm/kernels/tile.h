/* A tile says how the LANES threads of a warp multiply two fragments. One of A is FRAGMENT_M by
 * FRAGMENT_K, and one of B is FRAGMENT_K by FRAGMENT_N. A lane holds one element of each, and SUMS
 * elements of their product. A warp holds ROWS by COLUMNS such products.
 *
 * The host defines TILE (TILE_FMA, TILE_MMA or TILE_MFMA), ROWS, COLUMNS, and what element.h needs.
 *
 * Each tile's header defines the five constants above, and these:
 *
 * - tile_real is the type that it multiplies in, which may be wider than `real`.
 * - A lane holds the element of A in row tile_a_row and column tile_depth of the fragment, and the
 *   element of B in row tile_depth and column tile_b_column.
 * - Sum `s` of product (i, j) is the element in row tile_sum_row and column tile_sum_column of that
 *   product.
 * - tile_multiply adds the products of ROWS fragments of A and COLUMNS fragments of B to the sums.
 *   It may leave out those that begin past `rows` or `columns`, which count elements. It must leave
 *   out product (i, j) if `skipped` has bit i * COLUMNS + j. All lanes of the warp must call it
 *   together, and with the same `rows`, `columns` and `skipped`. */
#ifndef SMM_KERNELS_TILE_H
#define SMM_KERNELS_TILE_H

#include "common/architectures.h"

#ifndef TILE
#  error "define TILE as TILE_FMA, TILE_MMA or TILE_MFMA"
#elif TILE == TILE_MMA
#  include "tile_mma.h"
#elif TILE == TILE_MFMA
#  include "tile_mfma.h"
#else
#  include "tile_fma.h"
#endif

#endif
