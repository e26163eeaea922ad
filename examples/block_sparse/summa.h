/* The product over a grid of MPI ranks, by SUMMA. Each rank sums its own part of C. For each panel,
 * one rank of a grid row sends its part of A to the others, and one of a grid column its part of B.
 */
#ifndef SUMMA_H
#define SUMMA_H

#include "product.h"

#include <mpi.h>

/* A rank's view of A, which it shares with its grid row, or of B and its grid column. */
struct shared_factor {
  MPI_Comm sharers;
  /* This rank's index among the sharers, and their number. They own the panels in turn. */
  int rank, ranks;
  struct range rows;
  struct matrix *panels; /* those of other ranks only while they are needed */
};

struct summa {
  int panel_count;
  struct shared_factor a, b;
  struct product product;
};

/* All ranks of MPI_COMM_WORLD call these together. */
struct summa summa_create(const struct model *model);
void summa_multiply(struct summa *summa);
void summa_destroy(struct summa *summa);

#endif
