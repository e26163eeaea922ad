#include "input.h"

#include "arithmetic.h"
#include "status.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_STRUCT_BYTES = 4096 };

c_acc_status input_check_size(const char *name, const void *theirs) {
  if (!theirs) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
  const size_t size = *(const size_t *)theirs;
  if (size > sizeof size && size <= MAX_STRUCT_BYTES) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s->size is %zu; set it to the sizeof the struct", name, size);
}

c_acc_status input_read_struct(const char *name, const void *theirs, void *ours, size_t our_size) {
  TRY(input_check_size(name, theirs));
  const size_t size = *(const size_t *)theirs;
  for (const char *later = (const char *)theirs + our_size; later < (const char *)theirs + size;
       ++later)
    if (*later)
      return FAIL(C_ACC_ERROR_UNSUPPORTED, "%s sets a member that needs a later release", name);
  memcpy(memset(ours, 0, our_size), theirs, MIN(size, our_size));
  return C_ACC_SUCCESS;
}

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
