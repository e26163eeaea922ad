/* The command line of `c_acc bench`, `c_acc blocks` and `c_acc trial`. */
#ifndef TUNE_OPTIONS_H
#define TUNE_OPTIONS_H

#include "tune/workloads/source.h"

enum { MAX_PEERS = 8 };

struct options {
  struct source *sources;
  int source_count;
  struct recording *recordings;
  int recording_count;
  const char *peers[MAX_PEERS];
  int peer_count, callers;
  const char *plan;
  bool is_csv, has_untuned;
};

/* Parses the arguments, and reads the traces that they name. With --help, it prints `usage` and the
 * options, and exits. */
struct options options_parse(int argc, char **argv, const char *usage, const char *more_options);

/* Dies if there is an option that only bench takes. */
void options_refuse_those_of_bench(const struct options *options);

void options_free(const struct options *options);

#endif
