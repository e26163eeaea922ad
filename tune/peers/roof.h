/* The roofline model: a workload's rate is bounded by the peak of the arithmetic and by the
 * bandwidth of memory, whichever is lower. */
#ifndef TUNE_ROOF_H
#define TUNE_ROOF_H

#include "contender.h"

struct ceilings {
  double gflops; /* the best that any contender reaches on dense products */
  double gigabytes_per_second;
};

struct ceilings ceilings_measure(const struct contender *contenders, int count, c_smm_type type);

/* Measures the bandwidth of a large copy on the device, counting both reads and writes. */
double copy_gigabytes_per_second(void);

double roof_gflops(struct ceilings ceilings, double flops_per_byte);

#endif
