/* Where a workload comes from: a generator, or some of a trace's stacks. */
#ifndef TUNE_SOURCE_H
#define TUNE_SOURCE_H

#include "generate.h"
#include "recording.h"

struct source {
  const struct recording *recording; /* NULL if the stacks are generated */
  generator *generate;
  struct recipe recipe; /* for a recording, a shape of zeros takes all shapes */
  c_smm_layout layout;
  bool is_apart;
};

void source_load(const struct source *source, struct workload *workload);

#endif
