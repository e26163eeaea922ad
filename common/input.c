#include "input.h"

#include "status.h"

#include <inttypes.h>

c_acc_status input_check_range(const char *name, int64_t value, int64_t most) {
  if (value >= 0 && value <= most) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is %" PRId64 "; use 0 to %" PRId64, name, value, most);
}

c_acc_status input_check_array(const char *name, const void *array, int device,
                               size_t element_bytes, size_t least_bytes, uintptr_t *end) {
  if (!array) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
  if ((uintptr_t)array % element_bytes)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s (%p) is not aligned to its %zu-byte elements", name,
                array, element_bytes);
  size_t bytes = 0;
  TRY(named(name, c_acc_memory_extent(device, array, &bytes)));
  if (end) *end = bytes == SIZE_MAX ? 0 : (uintptr_t)array + bytes;
  if (bytes >= least_bytes) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s has %zu bytes left in its allocation, but needs %zu", name,
              bytes, least_bytes);
}
