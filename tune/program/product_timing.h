/* Checks and times one whole product with c_bsm. docs/program.md says what each time includes. */
#ifndef TUNE_PRODUCT_TIMING_H
#define TUNE_PRODUCT_TIMING_H

#include "tune/workloads/block_matrix.h"

struct timing_options {
  int runs;              /* of which the best counts */
  bool is_resident_only; /* leaves out the time from host to host */
};

struct product_timing {
  int64_t blocks;
  double sum_of_squares;
  double first_seconds, resident_seconds, host_to_host_seconds;
  c_bsm_report phases;           /* of a warm product with C_BSM_TIMED */
  double peak_bytes, data_bytes; /* of the device's memory, and of the elements of A, B and C */
};

/* Dies if the result is wrong. */
struct product_timing time_product(const char *name, const struct whole_product *product,
                                   struct timing_options options);

#endif
