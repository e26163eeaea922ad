#include "c_acc.h"
#include "mocks.h"

#include <hip/hip_runtime_api.h>
#include <stdio.h>

C_ACC_API hipError_t hipGetDeviceCount(int *count) {
  *count = mocks.hip_architecture != NULL;
  return *count ? hipSuccess : hipErrorNoDevice;
}

C_ACC_API hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId) {
  (void)deviceId;
  *prop = (hipDeviceProp_t){.name = "GPU", .totalGlobalMem = 1 << 30};
  snprintf(prop->gcnArchName, sizeof prop->gcnArchName, "%s", mocks.hip_architecture);
  return hipSuccess;
}
