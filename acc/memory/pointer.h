/* Checks on the pointers that clients pass. `name` is the argument's. */
#ifndef ACC_POINTER_H
#define ACC_POINTER_H

#include "acc/runtime/device.h"

/* Refuses a size that is negative or has overflowed. */
c_acc_status memory_check_size(size_t bytes);

/* As c_acc_memory_extent. The caller is about to compute with the memory, so the checking mode also
 * asks whether it is the stale copy of mapped data. */
c_acc_status memory_extent(struct device *device, const char *name, const void *pointer,
                           size_t *extent);

/* The same, for `bytes` at `pointer`. */
c_acc_status memory_check_device(struct device *device, const char *name, const void *pointer,
                                 size_t bytes);

/* The two sides of a copy. */
c_acc_status memory_check_device_side(struct device *device, const char *name, const void *pointer,
                                      size_t bytes);
c_acc_status memory_check_host(const char *name, const void *pointer, size_t bytes,
                               bool *is_pinned);

/* What only the present table, which is a layer above, can tell about a pointer. */
struct mapping_checks {
  c_acc_status (*refuse_host_address)(struct device *device, const char *name, const void *pointer);
  c_acc_status (*refuse_stale_copy)(struct device *device, const char *name, const void *pointer);
};

/* Needed once there is a mapping. The checks must live as long as the library. */
void memory_use_checks(const struct mapping_checks *checks);

#endif
