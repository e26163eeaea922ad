/* A plan is the choice of a kernel family and its parameters. docs/kernels.md explains each. */
#ifndef SMM_PLAN_H
#define SMM_PLAN_H

#include "c_smm.h"
#include "common/architectures.h"

enum family {
  FAMILY_PLAIN,
  FAMILY_DIRECT,
  FAMILY_STAGED,
  FAMILY_MIXED,
  FAMILY_LOOPS, /* this one and the rest run on the host */
  FAMILY_LIBXSMM,
  FAMILY_AVX512,
  FAMILY_AVX2
};
enum copy { COPY_THREADS, COPY_BULK };

/* All int, so that one table reads and writes them. */
struct plan {
  int family;
  int tile;
  int rows, columns; /* of fragments that a warp holds */
  int depth;         /* steps along k that are loaded together */
  int groups;        /* that share a compute unit */
  int share;         /* the most entries that a warp or group takes in one go */
  int reach;         /* direct, staged: entries by which a share may move to keep a run whole */
  int prefetch;      /* direct, staged: whether C is fetched to L2 as its run ends */
  int warps;         /* direct, mixed: in a group */
  int gather;  /* direct, mixed: columns of fragments that pass through shared memory at once */
  int batch;   /* direct: entries that are loaded together */
  int ahead;   /* direct: whether the next batch is loaded before C is updated */
  int overlap; /* direct: stacks that share the device when they follow each other */
  int teams;   /* mixed, plain: that take a share's tiles in turn */
  int sort;    /* mixed: entries that are sorted into bins together beforehand; 0 for none */
  int warps_m, warps_n; /* staged: in a group */
  int stages, copy;     /* staged */
};

/* Where a plan's text is expected, this word asks for the heuristic's choice. */
#define PLAN_HEURISTIC "heuristic"

/* Parameters that the text leaves out take their least value. */
c_acc_status plan_parse(const char *text, struct plan *plan);

void plan_print(const struct plan *plan, char text[C_SMM_MAX_PLAN_BYTES]);

#endif
