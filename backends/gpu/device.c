/* Which of the vendor's devices the compiler can be used for. */
#include "device.h"

#include "compiler.h"
#include "gpu.h"

uint64_t gpu_features_of(const char *architecture) {
  if (compiler_target_of(architecture, &(struct compiler_target){0}) != C_ACC_SUCCESS) return 0;
  return C_ACC_FEATURE_DOUBLE | C_ACC_FEATURE_ATOMIC_DOUBLE | C_ACC_FEATURE_POINTERS;
}

c_acc_status gpu_require_usable(int device_count) {
  for (int device = 0; device < device_count; ++device) {
    c_acc_device_info info = {.size = sizeof info};
    if (gpu_device_query(device, &info) != C_ACC_SUCCESS) break;
    if (info.features) return C_ACC_SUCCESS;
  }
  gpu_close();
  return C_ACC_ERROR_UNAVAILABLE; /* the query or the compiler has given the reason */
}
