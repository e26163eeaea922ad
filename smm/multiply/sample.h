/* A sample is a stack's first entries, copied to the host. Their offsets are changed so that the
 * blocks lie side by side. Stacks that worked on different and huge arrays can then be replayed on
 * one set of small ones. */
#ifndef SMM_SAMPLE_H
#define SMM_SAMPLE_H

#include "smm/base/stack.h"

enum {
  MAX_SAMPLES = 64,
  SAMPLE_ENTRIES = 1 << 15,
  /* The most elements of one array in a sample, so that 32-bit offsets reach all samples. */
  SAMPLE_ELEMENTS = INT32_MAX / MAX_SAMPLES
};

struct task {
  int32_t m, n, k, offsets[3];
};

struct sample {
  struct task *tasks;
  int count;           /* 0 if the first block alone is too large */
  int32_t elements[3]; /* of A, B and C */
  double flops_each;   /* on average */
};

/* Waits for the stream. The caller frees the tasks, even after an error. */
c_acc_status sample_take(const struct stack *stack, c_acc_stream stream, struct sample *sample);

#endif
