/* Chooses a plan for a problem, and compiles its kernel for one device. */
#ifndef SMM_KERNEL_H
#define SMM_KERNEL_H

#include "launch.h"

struct request {
  int device;
  const struct problem *problem;
  const char *plan;       /* "" for the best one that works */
  bool is_only_if_cached; /* fail with C_ACC_ERROR_UNAVAILABLE rather than compile */
};

c_acc_status kernel_build(const struct request *request, struct kernel *kernel);

/* Blocks until the device is idle. A zeroed kernel may be destroyed too. */
c_acc_status kernel_destroy(struct kernel *kernel);

#endif
