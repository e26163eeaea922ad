/* The source of a stack's kernel: its plan's constants, and its file in kernels/. */
#ifndef SMM_SOURCE_H
#define SMM_SOURCE_H

#include "geometry.h"

/* The caller frees source->text. The kernel that sorts a stack takes the plain plan. */
c_acc_status source_of(const struct plan *plan, const struct problem *problem,
                       const struct target *target, const struct geometry *geometry,
                       c_acc_kernel_source *source);

#endif
