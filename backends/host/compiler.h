/* Compiles kernels to a shared library, with the system's C compiler. */
#ifndef HOST_COMPILER_H
#define HOST_COMPILER_H

#include "c_acc.h"

/* Finds the compiler, if there is one, but does not run it. */
c_acc_status host_compiler_open(void);

/* Fills in what a device has because it runs kernels. */
void host_compiler_describe(c_acc_device_info *info);

/* As kernel_prelude and kernel_compile in c_acc_backend.h. */
const char *host_compiler_prelude(int device);
c_acc_status host_compiler_run(int device, const char *text, const char *const *options,
                               void **binary, size_t *bytes);

#endif
