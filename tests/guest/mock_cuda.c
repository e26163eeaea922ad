#include "c_acc.h"
#include "mocks.h"

#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>

C_ACC_API CUresult cuInit(unsigned Flags) {
  (void)Flags;
  return *mocks.cuda_capabilities ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

C_ACC_API CUresult cuDriverGetVersion(int *driverVersion) {
  *driverVersion = mocks.cuda_driver ? mocks.cuda_driver : 99000;
  return CUDA_SUCCESS;
}

C_ACC_API CUresult cuDeviceGetCount(int *count) {
  for (*count = 0; *count < MOCK_DEVICES && mocks.cuda_capabilities[*count];) ++*count;
  return CUDA_SUCCESS;
}

C_ACC_API CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

C_ACC_API CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
  snprintf(name, (size_t)len, "GPU %d", dev);
  return CUDA_SUCCESS;
}

C_ACC_API CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev) {
  (void)dev;
  *bytes = 1 << 30;
  return CUDA_SUCCESS;
}

C_ACC_API CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
  const int capability = mocks.cuda_capabilities[dev];
  *pi = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? capability / 10
        : attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? capability % 10
                                                                 : 32;
  return CUDA_SUCCESS;
}

/* NVRTC 13 starts here, whichever one is installed. */
static const int targets[] = {75, 80, 90};

C_ACC_API nvrtcResult nvrtcGetNumSupportedArchs(int *numArchs) {
  *numArchs = sizeof targets / sizeof *targets;
  return NVRTC_SUCCESS;
}

C_ACC_API nvrtcResult nvrtcGetSupportedArchs(int *supportedArchs) {
  memcpy(supportedArchs, targets, sizeof targets);
  return NVRTC_SUCCESS;
}
