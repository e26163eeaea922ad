#ifndef GPU_DEVICE_H
#define GPU_DEVICE_H

#include "c_acc.h"

/* None, if the compiler cannot target the architecture. The message then says why. */
uint64_t gpu_features_of(const char *architecture);

/* The last step of gpu_open. Unless a device has features, it closes the plugin and fails. */
c_acc_status gpu_require_usable(int device_count);

#endif
