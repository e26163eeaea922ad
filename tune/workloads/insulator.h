/* A model Hamiltonian with a gap, in an orthonormal basis, on the sites of the liquid "23:L:2".
 *
 * Like a molecule of water, a site has 4 occupied levels, from -1 to -0.5, and 19 empty ones, from
 * 0.5 to 2. Two sites at a distance d <= 2 are coupled by a random block with the Frobenius norm
 * 0.6 * 10^(-0.75 d). */
#ifndef TUNE_INSULATOR_H
#define TUNE_INSULATOR_H

#include "liquid.h"

struct insulator {
  struct block_matrix hamiltonian; /* the blocks on and above the diagonal, in double precision */
  int64_t electrons;
  double uncoupled_energy; /* the band energy without the couplings, which can only lower it */
};

/* Returns NULL, or why the model is too large. The caller frees the Hamiltonian in either case. */
const char *insulator_make(int edge, struct insulator *model);

#endif
