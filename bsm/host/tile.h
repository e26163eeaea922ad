/* One tile of the result: which blocks it has, and their last steps after the arithmetic. */
#ifndef BSM_HOST_TILE_H
#define BSM_HOST_TILE_H

#include "batch.h"

#include <stdalign.h>

struct pairs {
  const struct keyed *items;
  int64_t count;
};

/* A block of a tile. Its sums are a packed block, or for a complex type two: the products with the
 * real parts of B, and then those with its imaginary parts. */
struct cell {
  uint8_t i, j; /* lanes */
  bool has_products;
  int32_t old_block; /* or -1 */
  int64_t offset;    /* of its sums among the tile's, in bytes */
};

struct tile {
  struct side {
    const int32_t *lines, *sizes; /* by lane */
    int lanes;
  } rows, columns;
  const struct keyed *old_blocks; /* up to the pairs */
  struct pairs pairs;

  /* These are set by tile_lay_out. */
  uint64_t flops, computed_flops;
  int64_t sum_bytes;
  int cell_count;
  struct cell cells[LANES * LANES];
};

/* Sums over the products that are not skipped, for each block. It is all zeros between tiles. */
struct survey {
  alignas(64) double weights[LANES][LANES];
  double depths[LANES][LANES];
  uint32_t rows, columns; /* a bit for each that may have such a product */
};

/* Sets the weights of a segment of B by lane, and returns a bit for each lane that has a block. The
 * other lanes get a weight with which every product is skipped. */
static inline uint32_t spread_weights(const struct job *job, const struct segment *b,
                                      double *weights) {
  uint32_t lanes = 0;
  for (int j = 0; j < LANES; ++j) weights[j] = -1;
  for (int32_t at = b->first; at < b[1].first; ++at) {
    const struct entry entry = job->factors.b.entries[at];
    weights[entry.lane] = entry.weight;
    lanes |= 1U << entry.lane;
  }
  return lanes;
}

static inline int64_t cell_elements(const struct tile *tile, const struct cell *cell) {
  return (int64_t)tile->rows.sizes[cell->i] * tile->columns.sizes[cell->j];
}

/* Whether the block lies below the diagonal of a triangle, which stores its mirror image. */
static inline bool cell_is_mirrored(const struct job *job, const struct tile *tile,
                                    const struct cell *cell) {
  return product_is_triangle(job->product) &&
         tile->rows.lines[cell->i] > tile->columns.lines[cell->j];
}

/* Takes the tile whose items begin at `first`, and returns their end. */
int64_t tile_open(const struct job *job, const struct batch *batch, int64_t first,
                  struct tile *tile);

/* An estimate of the sum of pair_work. */
uint64_t tile_work(const struct job *job, const struct tile *tile);

void survey_add_pairs(const struct job *job, struct pairs pairs, struct survey *survey);

/* Adds `other` to the survey, and zeroes it. */
void survey_merge(struct survey *survey, struct survey *other);

/* Lists the blocks that must be computed, from a survey of all pairs, which it zeroes. */
void tile_lay_out(const struct job *job, struct survey *survey, struct tile *tile);

/* Turns `count` of a block's sums, from element `first` on, into alpha * A * B + beta * C. The
 * tile's sums are there `copies` times, one after the other, and are added up into the first. */
void tile_complete(const struct job *job, const struct tile *tile, const struct cell *cell,
                   int64_t first, int64_t count, int copies, char *sums);

/* Takes the completed blocks that the filter drops off the list. */
void tile_filter(const struct job *job, const char *sums, struct tile *tile);

#endif
