/* The output of `c_acc bench`: results on standard output, and progress on standard error. */
#ifndef TUNE_REPORT_H
#define TUNE_REPORT_H

#include "tune/peers/roof.h"

#include <stdio.h>

struct report {
  bool is_csv;
  const struct contender *contenders; /* ours is the first */
  int contender_count, first_peer;
  double start, latest_progress;
  double log_speedups;
  int speedup_count;
};

/* Prints a workload's name as mere text, quoted if CSV needs it. */
void print_name(FILE *file, const char *name, bool is_csv);

void report_begin(struct report *report, struct ceilings ceilings);

void report_progress(struct report *report, int done, int total, const char *name);

/* `gflops` has a value for each contender: zero where it refused. */
void report_row(struct report *report, const char *name, const double *gflops,
                double flops_per_byte, double roof);

void report_end(const struct report *report);

#endif
