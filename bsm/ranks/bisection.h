/* Cuts a cloud of points in two across its longest axis, again and again. */
#ifndef BSM_BISECTION_H
#define BSM_BISECTION_H

#include "embedding.h"

struct cloud {
  struct cloud_row {
    int32_t row;
    float height; /* along the latest axis */
  } * rows;
  int64_t count;
};

/* Divides the cloud into parts of equal work, and gives one of them. The rows are rearranged. */
struct cloud cloud_part(const struct point *points, const double *work, struct cloud cloud,
                        int part, int parts);

/* Sorts the rows so that close ones follow each other. */
void cloud_order(const struct point *points, struct cloud cloud);

#endif
