/* CUDA's devices and their primary contexts. */
#include "device.h"
#include "compiler.h"
#include "gpu.h"

#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

struct device {
  CUdevice handle;
  CUcontext context;
  int reads_host_memory;
  char name[256], architecture[16];
};

static struct device *devices;
static char compiler[64];
static _Thread_local struct {
  CUcontext context;
  bool was_replaced;
} callers;

bool gpu_bind(int device) {
  callers.was_replaced = false;
  if (cuCtxGetCurrent(&callers.context) != CUDA_SUCCESS) return false;
  if (callers.context == devices[device].context) return true;
  callers.was_replaced = cuCtxSetCurrent(devices[device].context) == CUDA_SUCCESS;
  return callers.was_replaced;
}

gpu_result gpu_unbind(gpu_result result) {
  if (callers.was_replaced) cuCtxSetCurrent(callers.context);
  return result;
}

/* A driver loads the binaries of any toolkit up to its own major version. */
static c_acc_status check_driver(void) {
  int driver = 0, major = 0, minor = 0;
  TRY(GPU_CHECK(cuDriverGetVersion(&driver)));
  nvrtcVersion(&major, &minor);
  if (driver / 1000 >= major) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNAVAILABLE,
              "the driver is for CUDA %d.%d, and too old for the kernels of NVRTC %d.%d. Update "
              "the driver, or build c_acc with an older toolkit",
              driver / 1000, driver % 1000 / 10, major, minor);
}

c_acc_status gpu_open(int *device_count) {
  if (GPU_CHECK(cuInit(0)) || GPU_CHECK(cuDeviceGetCount(device_count)))
    return C_ACC_ERROR_UNAVAILABLE;
  if (*device_count == 0) return FAIL(C_ACC_ERROR_UNAVAILABLE, "CUDA sees no device");
  TRY(check_driver());
  compiler_name(compiler, sizeof compiler);
  devices = calloc((size_t)*device_count, sizeof *devices);
  return devices ? gpu_require_usable(*device_count) : FAIL_NO_HOST_MEMORY();
}

void gpu_close(void) { free(devices); }

c_acc_status gpu_device_query(int index, c_acc_device_info *info) {
  struct device *device = &devices[index];
  size_t memory_bytes = 0;
  TRY(GPU_CHECK(cuDeviceGet(&device->handle, index)));
  TRY(GPU_CHECK(cuDeviceGetName(device->name, sizeof device->name, device->handle)));
  TRY(GPU_CHECK(cuDeviceTotalMem(&memory_bytes, device->handle)));

  int major = 0, minor = 0, shared_bytes = 0;
  const struct {
    CUdevice_attribute name;
    int *value;
  } attributes[] = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &shared_bytes},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &info->compute_units},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, &info->warp_threads},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &info->group_threads},
      {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES,
       &device->reads_host_memory},
  };
  for (size_t i = 0; i < sizeof attributes / sizeof *attributes; ++i)
    TRY(GPU_CHECK(cuDeviceGetAttribute(attributes[i].value, attributes[i].name, device->handle)));

  snprintf(device->architecture, sizeof device->architecture, "sm_%d%d", major, minor);
  info->name = device->name;
  info->architecture = device->architecture;
  info->compiler = compiler;
  info->kind = C_ACC_DEVICE_GPU;
  info->language = C_ACC_LANGUAGE_CUDA;
  info->features = gpu_features_of(info->architecture);
  info->memory_bytes = memory_bytes;
  info->shared_bytes = (uint64_t)shared_bytes;
  return C_ACC_SUCCESS;
}

const char *gpu_device_architecture(int device) { return devices[device].architecture; }

c_acc_status gpu_device_open(int index, void **native) {
  struct device *device = &devices[index];
  TRY(GPU_CHECK(cuDevicePrimaryCtxRetain(&device->context, device->handle)));
  *native = device->context;
  return C_ACC_SUCCESS;
}

void gpu_device_close(int device) { cuDevicePrimaryCtxRelease(devices[device].handle); }

c_acc_status gpu_stream_check_device(gpu_stream stream, int device) {
  CUcontext context = NULL;
  TRY(GPU_ON(device, cuStreamGetCtx(stream, &context)));
  if (context == devices[device].context) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "the stream is not of device %d's primary context", device);
}

c_acc_status gpu_memory_extent(int device, const void *pointer, size_t *bytes) {
  unsigned memory_type = 0;
  CUdeviceptr start = 0;
  size_t size = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                 CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                 CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void *values[] = {&memory_type, &start, &size};
  TRY(GPU_ON(device, cuPointerGetAttributes(3, names, values, (CUdeviceptr)pointer)));
  if (!memory_type && !devices[device].reads_host_memory)
    return FAIL(C_ACC_ERROR_ARGUMENT, "CUDA does not know it, so it is ordinary host memory");
  const size_t offset = (CUdeviceptr)pointer - start;
  *bytes = memory_type && offset < size ? size - offset : SIZE_MAX;
  return C_ACC_SUCCESS;
}
