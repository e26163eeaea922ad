/* The rows, or the columns, of a matrix as a device's product groups them: cut into pieces, and
 * those gathered into bands in the matrix's order. A matrix keeps the bandings that it has had. */
#ifndef BSM_BANDING_H
#define BSM_BANDING_H

#include "bsm/kernels/layout.h"
#include "partition.h"

/* It has no padding, so it is compared as bytes. */
struct band_shape {
  int fragment_edge, strip_fragments, strips;
  int piece_edge;
};

struct banding {
  struct banding *next;
  bool is_kept; /* by the matrix; until then it belongs to the call that made it */
  const struct partition *partition;
  struct band_shape shape;
  bool is_ordered; /* it may be older than the matrix's order */

  int count;   /* of bands */
  int members; /* the most that one has */
  bool has_cut_blocks;
  /* In device memory. The pieces of block b are piece_places[piece_starts[b]] and so on, each as
   * band * BAND_MEMBERS + member. */
  band *bands;
  int32_t *piece_starts, *piece_places;
  bool continues_block[]; /* for each band: whether it shares a block with the one before */
};

#endif
