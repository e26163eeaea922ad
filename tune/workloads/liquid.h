/* A model of the density matrix of a liquid. It needs only block_matrix.c.
 *
 * "SIZES:L:R" has L^3 sites in a periodic cube, one at a random place in each unit cell. A site has
 * one block row for each of SIZES. Sites at a distance d <= R are coupled by random blocks with the
 * Frobenius norm 1e-6^(d/R). With R = 0 all sites are coupled, with norm 1. The sites are numbered
 * cell by cell or, with "SIZES:L:R:s", at random, as molecules are after a long simulation. */
#ifndef TUNE_LIQUID_H
#define TUNE_LIQUID_H

#include "block_matrix.h"

enum { LIQUID_MAX_SIZES = 64 };

struct liquid {
  int32_t sizes[LIQUID_MAX_SIZES];
  int size_count;
  int edge;     /* L */
  double reach; /* R */
  bool is_shuffled;
  c_smm_type type;
  const bool *wanted_rows; /* NULL for all; the others are made without blocks */
};

/* Returns NULL, or what is wrong with the text or too large in it. */
const char *liquid_parse(const char *text, c_smm_type type, struct liquid *liquid);

/* The same for a matrix that is divided among so many processes. */
const char *liquid_parse_divided(const char *text, c_smm_type type, int parts,
                                 struct liquid *liquid);

/* Makes the product A * A, with eps = 1e-6, or 0 if R = 0. Returns false if memory is short. The
 * caller frees the product in either case. */
bool liquid_make(const struct liquid *liquid, struct whole_product *product);

#endif
