/* The algebra's kernels, compiled as functions of the host for each type. A group has one thread
 * there, and the team's threads share the groups. */
#ifndef BSM_HOST_LAUNCH_H
#define BSM_HOST_LAUNCH_H

#include "bsm/device/kernel_list.h"

typedef void host_launch(enum kernel kernel, c_acc_grid grid, const c_acc_argument *arguments,
                         int threads);

host_launch launch_double, launch_float, launch_complex_double, launch_complex_float;

#endif
