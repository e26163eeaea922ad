/* Gives each block row of a square matrix a point in space, so that neighbours in its graph are
 * close. The coordinates are the distances from a few random rows, which are then averaged over
 * each row's neighbours. All of it is exact, so every rank gets the same points, whichever blocks
 * it has. */
#ifndef BSM_EMBEDDING_H
#define BSM_EMBEDDING_H

#include "collective.h"

/* The blocks that this rank has, in host memory. */
struct pattern {
  int64_t count;
  const int32_t *rows, *columns;
};

enum { DIMENSIONS = 11 };

struct point {
  uint16_t at[DIMENSIONS];
};

/* `neighbours` is the mean number of blocks in a row. The call holds the points. */
c_acc_status embed(struct call *call, struct pattern pattern, int32_t rows, int64_t neighbours,
                   struct point **points);

#endif
