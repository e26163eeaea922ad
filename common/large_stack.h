/* A client's thread may have only 64 KiB of stack, and compilers and libxsmm need far more. */
#ifndef COMMON_LARGE_STACK_H
#define COMMON_LARGE_STACK_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `work` on this thread, with at least `bytes` of stack. If the thread's own stack has that
 * much left, this is a plain call. Returns false, without the call, if there is no memory. */
bool large_stack_run(size_t bytes, void (*work)(void *context), void *context);

#endif
