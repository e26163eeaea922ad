/* hipRTC's name and targets. */
#include "rtc.h"

#include "architectures.h"
#include "compiler.h"

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <stdio.h>
#include <string.h>

/* hipRTC's own version number does not change with the releases; the runtime's does. */
void compiler_name(char *name, size_t capacity) {
  int version = HIP_VERSION;
  hipRuntimeGetVersion(&version);
  snprintf(name, capacity, "hipRTC of HIP %d", version);
}

#ifdef __HIP_PLATFORM_NVIDIA__
c_acc_status compiler_target_of(const char *architecture, struct compiler_target *target) {
  snprintf(target->option, sizeof target->option, "-arch=compute_%s", architecture + strlen("sm_"));
  return C_ACC_SUCCESS;
}
#else
c_acc_status compiler_target_of(const char *architecture, struct compiler_target *target) {
  if (!architecture_is_known(architecture)) return compiler_refuse(architecture, "a newer ROCm");
  snprintf(target->option, sizeof target->option, "--offload-arch=%s", architecture);
  return C_ACC_SUCCESS;
}
#endif
