/* The checks on a client's vectors and single numbers. */
#ifndef SMM_VECTORS_ARGUMENTS_H
#define SMM_VECTORS_ARGUMENTS_H

#include "common/input.h"
#include "common/status.h"
#include "smm/base/call.h"

/* `name` is the argument's, and "inc" and that is its increment's. */
c_acc_status check_vector(const struct call *call, const char *name, c_smm_type type, int64_t n,
                          const void *vector, int64_t increment);

/* A number of so many bytes, on the host or the device. */
static inline c_acc_status check_number(const struct call *call, const char *name,
                                        const void *number, size_t bytes, c_smm_memory memory) {
  TRY(input_check_range("memory", (int)memory, C_SMM_DEVICE));
  if (memory == C_SMM_DEVICE)
    return input_check_array(name, number, call->device, bytes, bytes, NULL);
  return number ? C_ACC_SUCCESS : FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
}

#endif
