/* Loads compiled kernels into the process. The functions are those of c_acc_backend.h. */
#ifndef HOST_KERNEL_H
#define HOST_KERNEL_H

#include "c_acc.h"

c_acc_status host_kernel_load(int device, const c_acc_kernel_source *source, const void *binary,
                              size_t bytes, void **result);
void host_kernel_unload(void *opaque);
c_acc_status host_kernel_check(void *opaque, const c_acc_argument *arguments, int count);

/* Returns when the kernel has run. */
c_acc_status host_kernel_run(void *opaque, const c_acc_grid *grid, const c_acc_argument *arguments,
                             int count);

#endif
