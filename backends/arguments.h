/* A launch's arguments, for plugins whose kernels take pointers as they are. */
#ifndef BACKENDS_ARGUMENTS_H
#define BACKENDS_ARGUMENTS_H

#include "plugin.h"

static inline c_acc_status arguments_check(const c_acc_argument *arguments, int count,
                                           const size_t *parameter_bytes, int parameter_count) {
  if (count != parameter_count)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the kernel takes %d arguments, not %d", parameter_count,
                count);
  for (int i = 0; i < count; ++i) {
    const size_t bytes = arguments[i].bytes ? arguments[i].bytes : sizeof(void *);
    if (bytes != parameter_bytes[i])
      return FAIL(C_ACC_ERROR_ARGUMENT, "argument %d has %zu bytes; the kernel takes %zu", i, bytes,
                  parameter_bytes[i]);
  }
  return C_ACC_SUCCESS;
}

/* The address of what the kernel gets. */
static inline const void *argument_address(const c_acc_argument *argument) {
  return argument->bytes ? argument->value : &argument->value;
}

#endif
