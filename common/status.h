/* Errors outside the core. A message holds only the cause, until the public function puts its name
 * in front with named(). */
#ifndef COMMON_STATUS_H
#define COMMON_STATUS_H

#include "c_acc.h"
#include "try.h"

/* Sets the message and yields `status`. It is a macro so that analysers see the value. */
#define FAIL(status, ...) (c_acc_error_set((status), __VA_ARGS__), (status))
#define FAIL_NO_HOST_MEMORY() FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "out of host memory")

static inline c_acc_status named(const char *name, c_acc_status status) {
  if (status != C_ACC_SUCCESS) c_acc_error_set(status, "%s: %s", name, c_acc_error_message());
  return status;
}

#endif
