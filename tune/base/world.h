/* The ranks that an MPI launcher has started the program on. Without one, it is rank 0 of 1. */
#ifndef TUNE_WORLD_H
#define TUNE_WORLD_H

#include "c_bsm.h"

#include <stdbool.h>

#define ALONE_HELP "under mpirun, let each rank work by itself\n"

struct world {
  c_bsm_ranks ranks; /* NULL for one rank */
  int rank, count;
};

extern struct world world;

/* Initialises c_bsm, and MPI if there are several ranks. From then on only the first rank prints,
 * and die() on any of them ends all. With `is_alone`, it takes no notice of the others. */
void world_start(bool is_alone);
void world_stop(void);

/* Replaces each value by its sum over the ranks. */
void world_sum(double *values, int count);

double world_maximum(double value);

#endif
