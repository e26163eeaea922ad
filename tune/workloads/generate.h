/* Generated workloads. docs/performance.md defines them. */
#ifndef TUNE_GENERATE_H
#define TUNE_GENERATE_H

#include "workload.h"

struct recipe {
  struct shape shape;
  int stacks, entries;
  uint64_t seed;
  c_smm_type type;
};

typedef void generator(const struct recipe *recipe, struct workload *workload);

/* NULL if there is none of that name. */
generator *generator_named(const char *name);

/* One pair of blocks, multiplied again and again: only arithmetic limits it. */
generator generate_dense;

#endif
