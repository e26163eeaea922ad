/* The start of a stack, copied to the host, with its blocks moved together: stacks over different
 * and huge arrays can then be replayed over one set of small ones. */
#ifndef SMM_SAMPLE_H
#define SMM_SAMPLE_H

#include "smm/base/stack.h"

enum {
  MAX_SAMPLES = 64,
  SAMPLE_ENTRIES = 1 << 15,
  SAMPLE_ELEMENTS = INT32_MAX / MAX_SAMPLES /* of an array, so that all samples fit 32 bits */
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

/* Blocks for the stream. The caller frees the tasks, also after an error. */
c_acc_status sample_take(const struct stack *stack, c_acc_stream stream, struct sample *sample);

#endif
