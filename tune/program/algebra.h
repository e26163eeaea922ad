/* c_acc bench --algebra: checks and times the algebra of c_bsm on one liquid. */
#ifndef TUNE_ALGEBRA_H
#define TUNE_ALGEBRA_H

#include "tune/workloads/block_matrix.h"

struct algebra_options {
  int runs; /* of which the best counts */
  bool is_csv, has_heading;
};

/* Prints a line for each operation. Dies if a result is wrong. */
void bench_algebra(const char *name, const struct block_matrix *liquid,
                   struct algebra_options options);

#endif
