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

/* Returns NULL if no generator has that name. */
generator *generator_named(const char *name);

/* Generates stacks that multiply one pair of blocks again and again, so that only arithmetic limits
 * their speed. */
generator generate_dense;

#endif
