/* Errors. A message holds only the cause, until the public function puts its name in front. */
#ifndef SMM_STATUS_H
#define SMM_STATUS_H

#include "c_smm.h"

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const c_acc_status tried = (call);                                                             \
    if (tried != C_ACC_SUCCESS) return tried;                                                      \
  } while (0)

#define FAIL(status, ...) (c_acc_error_set((status), __VA_ARGS__), (status))
#define FAIL_NO_HOST_MEMORY() FAIL(C_ACC_ERROR_OUT_OF_MEMORY, "out of host memory")

static inline c_acc_status named(const char *name, c_acc_status status) {
  if (status != C_ACC_SUCCESS) c_acc_error_set(status, "%s: %s", name, c_acc_error_message());
  return status;
}

#endif
