/* OpenCL 1.2 has buffers but no device pointers, and a sub-buffer can start only at aligned
 * offsets. So each buffer gets a reserved range of host addresses that serve as its device
 * pointers. These functions find the buffer and the offset for such a pointer. */
#ifndef OPENCL_ADDRESS_H
#define OPENCL_ADDRESS_H

#include "opencl.h"

struct place {
  cl_mem buffer; /* NULL if the address is in no range */
  size_t offset;
};

c_acc_status address_add(void *base, size_t bytes, cl_mem buffer);

/* Returns the range's buffer, and its size. */
cl_mem address_remove(void *base, size_t *bytes);

struct place address_find(const void *pointer);

#endif
