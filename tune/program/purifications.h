/* The part of `c_acc bench` for density matrices. It has options of its own. */
#ifndef TUNE_PURIFICATIONS_H
#define TUNE_PURIFICATIONS_H

#include <stdbool.h>

#define PURIFICATIONS_HELP                                                                         \
  "usage: c_acc bench [--runs N] [--csv] {--density L}...\n\n"                                     \
  "Checks and times c_bsm_density, with eps = 1e-6.\n\n"                                           \
  "  --density L     a model Hamiltonian of L^3 sites with 23 rows each\n"                         \
  "  --runs N        warm ones, of which the best counts (default 1; may be 0)\n"                  \
  "  --csv           print CSV\n"

bool asks_for_purifications(int argc, char **argv);
int purifications_command(int argc, char **argv);

#endif
