/* Chooses a plan for a problem, and compiles its kernel for one device. */
#ifndef SMM_KERNEL_H
#define SMM_KERNEL_H

#include "smm/planning/geometry.h"

struct kernel {
  struct plan plan;
  bool is_tuned; /* the plan comes from a tuning table or from the caller */
  struct geometry geometry;
  int resident_teams;     /* the number of teams that the device runs at once */
  c_acc_kernel on_device; /* NULL for a device that computes on the host */
  /* The same code, but it may start before the previous kernel ends. It is NULL unless
   * geometry.overlaps. */
  c_acc_kernel overlapping;
  /* Device memory in which a kernel for mixed stacks sums m * n * k, for the statistics. */
  double *tallies;
};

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
