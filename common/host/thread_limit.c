#include "thread_limit.h"

#include "c_acc.h"
#include "common/arithmetic.h"
#include "common/thread_trial.h"

#include <stdbool.h>

/* A thread counts against a limit for a moment after it has ended, and OpenMP ends and starts
 * threads whenever the size of a team changes. */
enum { TRIED_PER_HELPER = 2 };

int thread_limit_allows(int wanted) {
  static _Thread_local int helpers; /* OpenMP keeps a pool for each thread that starts teams */
  static _Thread_local bool was_denied;
  if (wanted - 1 > helpers && !was_denied) {
    const int granted = try_threads(TRIED_PER_HELPER * (wanted - 1)) / TRIED_PER_HELPER;
    helpers = MAX(helpers, granted);
    was_denied = granted < wanted - 1;
    if (was_denied) c_acc_log(1, "the system allows %d of %d threads", helpers + 1, wanted);
  }
  return MIN(wanted, helpers + 1);
}
