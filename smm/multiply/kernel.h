/* A problem's kernel on one device, and how it is built. */
#ifndef SMM_KERNEL_H
#define SMM_KERNEL_H

#include "smm/planning/geometry.h"

struct kernel {
  struct plan plan;
  bool is_tuned; /* the plan is a table's or the caller's */
  struct geometry geometry;
  int resident_teams;       /* that the device runs at once */
  c_acc_kernel on_device;   /* NULL for a device that computes on the host */
  c_acc_kernel overlapping; /* the same code, started early; NULL unless geometry.overlaps */
  double *tallies;          /* for a mixed stack: device memory, where it adds up m n k */
};

struct request {
  int device;
  const struct problem *problem;
  const char *plan;       /* "" for the best one that works */
  bool is_only_if_cached; /* else C_ACC_ERROR_UNAVAILABLE */
};

c_acc_status kernel_build(const struct request *request, struct kernel *kernel);

/* Blocks until the device is idle. A zeroed kernel may be destroyed too. */
c_acc_status kernel_destroy(struct kernel *kernel);

#endif
