/* Compiles OpenCL programs to binaries, and loads binaries for execution. */
#ifndef OPENCL_PROGRAM_H
#define OPENCL_PROGRAM_H

#include "opencl.h"

/* As kernel_compile in c_acc_backend.h. */
c_acc_status program_compile(int device, const char *text, const char *const *options,
                             void **binary, size_t *bytes);

/* Where a compiler needs it, these keep other threads from it, or it from the client's rand. A
 * program needs them from its creation to its release, and not only while it is built. */
void programs_begin(const struct device *device);
void programs_end(const struct device *device);

/* Only between those two. */
c_acc_status program_load(const struct device *device, const void *binary, size_t bytes,
                          cl_program *program);

#endif
