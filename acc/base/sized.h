/* Structs that start with their size: the caller's may be older and shorter, or newer. */
#ifndef ACC_SIZED_H
#define ACC_SIZED_H

#include "c_acc.h"

/* Copies the caller's struct into ours, with zero for what it lacks. */
c_acc_status sized_read(const char *name, const void *theirs, void *ours, size_t our_size);

/* Copies ours into the caller's, as far as that reaches, and keeps its size. */
c_acc_status sized_write(const char *name, void *theirs, const void *ours, size_t our_size);

#endif
