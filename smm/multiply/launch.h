/* Runs a stack with a kernel on the device. */
#ifndef SMM_LAUNCH_H
#define SMM_LAUNCH_H

#include "smm/base/stack.h"
#include "smm/planning/geometry.h"

/* A problem's kernel on one device. kernel.h builds it. */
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
  double *counters;
};

/* `order` is the kernel that sorts a deterministic stack, or that fills the bins for a plan with
 * `sort`. Otherwise it is NULL. */
c_acc_status launch_stack(const struct kernel *kernel, const struct kernel *order,
                          const struct stack *stack, c_acc_stream stream);

#endif
