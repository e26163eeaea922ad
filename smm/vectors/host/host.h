/* The work on vectors for a device whose memory is the host's, compiled for each type. */
#ifndef SMM_VECTORS_HOST_H
#define SMM_VECTORS_HOST_H

#include "common/arithmetic.h"
#include "smm/vectors/job.h"

/* These take a struct change_job and a struct reduction_job. */
struct host_loops {
  c_acc_host_function change, reduce;
};

extern const struct host_loops loops_for_double, loops_for_float, loops_for_complex_double,
    loops_for_complex_float;

/* A reduction cuts its vector into this many parts. That the number of threads has no say in it is
 * what makes the result's bits the same for any. */
static inline int host_count_tallies(int64_t n) {
  enum { LEAST_ELEMENTS = 4096, MOST_TALLIES = 2048 };
  return (int)MAX(1, MIN(n / LEAST_ELEMENTS, MOST_TALLIES));
}

#endif
