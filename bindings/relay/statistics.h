/* What became of a library's products in this process. Each binding has its own copy. */
#ifndef RELAY_STATISTICS_H
#define RELAY_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

enum phase {
  PHASE_IN,       /* from the library's matrices to c_bsm's */
  PHASE_MULTIPLY, /* c_bsm_multiply */
  PHASE_OUT,      /* back into the library's C */
  PHASES
};

void statistics_add_served(int64_t flops, const double seconds[PHASES]);

/* The reason is a string literal. */
void statistics_add_handed_back(const char *reason, int64_t flops, double seconds);

void statistics_add_checked(bool is_equal);

/* Prints to stderr. */
void statistics_print(const char *library, const char *device);

#endif
