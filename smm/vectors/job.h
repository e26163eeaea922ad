/* A client's call on vectors, checked. */
#ifndef SMM_VECTORS_JOB_H
#define SMM_VECTORS_JOB_H

#include "common/type.h"
#include "smm/kernels/vector_operations.h"

struct change_job {
  enum change change;
  c_smm_type type; /* of y and alpha */
  int64_t n, incx, incy;
  const void *x; /* NULL if the change reads y alone */
  void *y;
  union scalar alpha;
  const void *alpha_on_device; /* which counts instead, unless it is NULL */
};

struct reduction_job {
  enum reduction reduction;
  c_smm_type type;
  int64_t n, incx, incy;
  const void *x, *y;
  void *tallies, *result; /* device memory */
};

/* The most that a tally takes, on any device. */
#define TALLY_BYTES (TALLY_PARTS * sizeof(double))

#endif
