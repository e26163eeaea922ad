#include "sized.h"

#include "error.h"

#include <string.h>

/* Anything larger is an uninitialised member rather than a later release. */
enum { MAX_STRUCT_BYTES = 4096 };

static c_acc_status read_size(const char *name, const void *theirs, size_t *size) {
  if (!theirs) return FAIL(C_ACC_ERROR_ARGUMENT, "%s is NULL", name);
  *size = *(const size_t *)theirs;
  if (*size > sizeof(size_t) && *size <= MAX_STRUCT_BYTES) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s->size is %zu; set it to the sizeof the struct", name,
              *size);
}

c_acc_status sized_read(const char *name, const void *theirs, void *ours, size_t our_size) {
  size_t size = 0;
  TRY(read_size(name, theirs, &size));
  for (size_t i = our_size; i < size; ++i)
    if (((const char *)theirs)[i])
      return FAIL(C_ACC_ERROR_UNSUPPORTED, "%s sets a member that needs a later release", name);
  memset(ours, 0, our_size);
  memcpy(ours, theirs, size < our_size ? size : our_size);
  return C_ACC_SUCCESS;
}

c_acc_status sized_write(const char *name, void *theirs, const void *ours, size_t our_size) {
  size_t size = 0;
  TRY(read_size(name, theirs, &size));
  memset(theirs, 0, size);
  memcpy(theirs, ours, size < our_size ? size : our_size);
  *(size_t *)theirs = size;
  return C_ACC_SUCCESS;
}
