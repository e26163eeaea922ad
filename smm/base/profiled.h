#ifndef SMM_PROFILED_H
#define SMM_PROFILED_H

#include "common/profile.h"
#include "common/status.h"

static inline c_acc_status profiled_end(const char *name, c_acc_status status) {
  PROFILE_END();
  return named(name, status);
}

/* Yields the status of a public function's work. The profiler's range and an error's message both
 * get that function's name. */
#define PROFILED(work) (PROFILE_BEGIN(), profiled_end(__func__, (work)))

#endif
