/* Compiles OpenCL programs to binaries, and loads binaries for execution. */
#ifndef OPENCL_PROGRAM_H
#define OPENCL_PROGRAM_H

#include "opencl.h"

/* As kernel_compile in c_acc_backend.h. */
c_acc_status program_compile(int device, const char *text, const char *const *options,
                             void **binary, size_t *bytes);

/* Some compilers serve only one thread at a time, and some would change the state of the client's
 * rand. These guard against both, from a program's creation to its release. */
void programs_begin(const struct device *device);
void programs_end(const struct device *device);

/* Only between those two. */
c_acc_status program_load(const struct device *device, const void *binary, size_t bytes,
                          cl_program *program);

#endif
