/* Products drawn at random. A seed and a scale give the same one everywhere. */
#ifndef TESTS_BSM_CASES_H
#define TESTS_BSM_CASES_H

#include "plain.h"

/* At the small scale each kind of block sizes has one type, so that few kernels are compiled. */
enum scale { SCALE_SMALL, SCALE_MEDIUM, SCALE_LARGE };

/* Any SEEDS_PER_ROUND seeds in a row give each kind of block sizes in each shape. From
 * FIRST_HYPERSPARSE_SEED on, matrices have more than 70,000 block rows and columns instead.
 * From FIRST_SYMMETRIC_SEED up to there, most square matrices are symmetric or Hermitian. */
enum { SEEDS_PER_ROUND = 40, FIRST_SYMMETRIC_SEED = 500000, FIRST_HYPERSPARSE_SEED = 1000000 };

struct random_case {
  struct product product; /* it points into the case, so do not move that */
  struct sizes m, n, k;
  struct sparse a, b, c;
  char description[512];
};

void case_create(struct random_case *drawn, int seed, enum scale scale);
void case_destroy(struct random_case *drawn);

#endif
