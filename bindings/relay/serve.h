/* One product by c_bsm, from the library's matrices back into its C. */
#ifndef RELAY_SERVE_H
#define RELAY_SERVE_H

#include "compare.h"
#include "library.h"
#include "statistics.h"

struct service {
  const struct library *library;
  void *call;
  const struct ranks *ranks;
  bool finds_tolerance;

  bool has_met_nan; /* which the translation refuses, so that C is as it was */
  bool has_stored;  /* C has changed, even if the call has failed */
  int64_t flops;    /* as the library counts them: the mean of the ranks */
  double seconds[PHASES];
  struct tolerance tolerance; /* within which the library's own result must lie */
};

/* Reads the first group of members, and fills in the second, which starts zeroed. Until C changes,
 * it fails on all ranks or on none. */
c_acc_status serve(struct service *service);

#endif
