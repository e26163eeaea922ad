#include "input_struct.h"

#include "arithmetic.h"
#include "status.h"

#include <string.h>

/* Anything larger is an uninitialised member rather than a later release. */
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
  for (size_t i = our_size; i < size; ++i)
    if (((const char *)theirs)[i])
      return FAIL(C_ACC_ERROR_UNSUPPORTED, "%s sets a member that needs a later release", name);
  memcpy(memset(ours, 0, our_size), theirs, MIN(size, our_size));
  return C_ACC_SUCCESS;
}

c_acc_status input_write_struct(const char *name, void *theirs, const void *ours, size_t our_size) {
  TRY(input_check_size(name, theirs));
  const size_t size = *(const size_t *)theirs;
  memcpy(memset(theirs, 0, size), ours, MIN(size, our_size));
  *(size_t *)theirs = size;
  return C_ACC_SUCCESS;
}
