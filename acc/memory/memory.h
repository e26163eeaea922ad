/* Allocation, and checks on the pointers that clients pass. */
#ifndef ACC_MEMORY_H
#define ACC_MEMORY_H

#include "acc/runtime/device.h"
#include "block.h"

/* Checks that the device can use `bytes` at `pointer`. `name` is the argument's. */
c_acc_status memory_check_device(struct device *device, const char *name, const void *pointer,
                                 size_t bytes);

/* Checks the host side of a copy. */
c_acc_status memory_check_host(const char *name, const void *pointer, size_t bytes,
                               bool *is_pinned);

/* Frees behind the work now on `stream` or, if that is NULL, on all streams. */
c_acc_status memory_free(void *pointer, struct stream *stream);

/* Takes a retired block, with its fence placed, that held an allocation of `bytes`. */
c_acc_status memory_return(struct block *block, size_t bytes);

#endif
