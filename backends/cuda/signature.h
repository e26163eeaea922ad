/* Reads a kernel's parameters from its PTX. The driver could tell them too, but their number shows
 * only when a query past the last one fails, and compute-sanitizer would report that failure for
 * every kernel. */
#ifndef CUDA_SIGNATURE_H
#define CUDA_SIGNATURE_H

#include "c_acc.h"

#include <nvrtc.h>

/* Puts the declarations behind the program's binary, so that the cache keeps both. After a
 * failure, *binary is as it was. */
c_acc_status signature_append_all(nvrtcProgram program, void **binary, size_t *bytes);

/* Returns how many parameters `entry` has, or -1 if the binary does not tell. */
int signature_read(const void *binary, size_t bytes, const char *entry,
                   size_t parameter_bytes[C_ACC_MAX_ARGUMENTS]);

#endif
