/* Device memory for the work that one call enqueues. */
#ifndef SMM_SCRATCH_H
#define SMM_SCRATCH_H

#include "call.h"

struct scratch {
  void *memory;
  struct reserve *reserve; /* that it is borrowed from, or NULL if it is the pool's */
};

/* A thread may hold only one at a time. */
c_acc_status scratch_take(const struct call *call, size_t bytes, struct scratch *scratch);

/* Call this once the work is enqueued. Returns its own failure, or else `status`. */
c_acc_status scratch_return(const struct call *call, const struct scratch *scratch,
                            c_acc_status status);

#endif
