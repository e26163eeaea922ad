/* Checks and times the square of a liquid that is distributed over the world's ranks. No rank ever
 * has all of it. docs/mpi.md says what each figure includes. */
#ifndef TUNE_DISTRIBUTED_TIMING_H
#define TUNE_DISTRIBUTED_TIMING_H

#include "tune/workloads/liquid.h"

/* A time or a peak is that of the rank with the most. */
struct distributed_timing {
  double blocks, flops, sum_of_squares;
  double set_seconds, first_seconds, resident_seconds, exchange_seconds, arithmetic_seconds;
  double sent_bytes, most_sent_bytes; /* by all ranks in one product, and by one rank */
  double set_bytes;                   /* by all ranks, to choose the owners and place the blocks */
  double cannon_bytes, peak_bytes;
};

/* Dies if the result is wrong. */
struct distributed_timing time_distributed(const char *name, struct liquid liquid, int runs);

#endif
