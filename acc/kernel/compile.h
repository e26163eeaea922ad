/* From a client's source to a kernel that the plugin has loaded. */
#ifndef ACC_COMPILE_H
#define ACC_COMPILE_H

#include "acc/runtime/device.h"

c_acc_status compile_and_load(struct device *device, const c_acc_kernel_source *source,
                              void **object);

#endif
