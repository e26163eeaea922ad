/* HIP's devices. */
#include "device.h"
#include "compiler.h"
#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

static hipDeviceProp_t *devices;
static char compiler[64];
static _Thread_local int callers_device; /* the device to restore, or -1 if it was not changed */

bool gpu_bind(int device) {
  int current = 0;
  callers_device = -1;
  /* The device is set even if it is current, because on NVIDIA's platform that gives a new thread
   * its context. */
  if (hipGetDevice(&current) != hipSuccess || hipSetDevice(device) != hipSuccess) return false;
  if (current != device) callers_device = current;
  return true;
}

gpu_result gpu_unbind(gpu_result result) {
  /* HIP keeps a failure for hipGetLastError. It is cleared, so that the client does not mistake it
   * for one of its own. */
  if (result != hipSuccess) hipGetLastError();
  if (callers_device >= 0) hipSetDevice(callers_device);
  return result;
}

c_acc_status gpu_open(int *device_count) {
  if (GPU_CHECK(hipGetDeviceCount(device_count))) return C_ACC_ERROR_UNAVAILABLE;
  if (*device_count == 0) return FAIL(C_ACC_ERROR_UNAVAILABLE, "HIP sees no device");
  compiler_name(compiler, sizeof compiler);
  devices = calloc((size_t)*device_count, sizeof *devices);
  return devices ? gpu_require_usable(*device_count) : FAIL_NO_HOST_MEMORY();
}

void gpu_close(void) { free(devices); }

c_acc_status gpu_device_query(int index, c_acc_device_info *info) {
  hipDeviceProp_t *device = &devices[index];
  TRY(GPU_CHECK(hipGetDeviceProperties(device, index)));
#ifdef __HIP_PLATFORM_NVIDIA__
  snprintf(device->gcnArchName, sizeof device->gcnArchName, "sm_%d%d", device->major,
           device->minor);
#endif
  info->name = device->name;
  info->architecture = device->gcnArchName; /* with its features, as in gfx90a:sramecc+:xnack- */
  info->compiler = compiler;
  info->kind = C_ACC_DEVICE_GPU;
  info->language = C_ACC_LANGUAGE_HIP;
  info->features = gpu_features_of(info->architecture);
  info->memory_bytes = device->totalGlobalMem;
  info->shared_bytes = device->sharedMemPerBlock;
  info->compute_units = device->multiProcessorCount;
  info->warp_threads = device->warpSize;
  info->group_threads = device->maxThreadsPerBlock;
  return C_ACC_SUCCESS;
}

const char *gpu_device_architecture(int device) { return devices[device].gcnArchName; }

c_acc_status gpu_device_open(int device, void **native) {
  *native = NULL;
  return GPU_ON(device, hipFree(NULL)); /* the customary way to start a device */
}

void gpu_device_close(int device) { (void)device; }

c_acc_status gpu_stream_check_device(gpu_stream stream, int device) {
#ifdef __HIP_PLATFORM_AMD__
  if (stream && hipGetStreamDeviceId(stream) != device)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the stream is not of device %d", device);
#endif
  (void)stream, (void)device;
  return C_ACC_SUCCESS;
}

c_acc_status gpu_memory_extent(int device, const void *pointer, size_t *bytes) {
  hipDeviceptr_t start = 0;
  size_t size = 0;
  if (GPU_QUIETLY_ON(device, hipMemGetAddressRange(&start, &size, (hipDeviceptr_t)pointer)))
    return FAIL(C_ACC_ERROR_ARGUMENT, "HIP does not know it, so it is ordinary host memory");
  const size_t offset = (uintptr_t)pointer - (uintptr_t)start;
  *bytes = offset < size ? size - offset : SIZE_MAX;
  return C_ACC_SUCCESS;
}

/* What cannot be told is taken to be fine-grained, which only costs speed. */
int gpu_memory_is_fine_grained(int device, const void *pointer) {
  hipPointerAttribute_t found = {0};
  if (GPU_QUIETLY_ON(device, hipPointerGetAttributes(&found, pointer))) return 1;
#ifdef __HIP_PLATFORM_AMD__
  return found.hostPointer || found.isManaged || found.allocationFlags != hipDeviceMallocDefault;
#else
  return 0;
#endif
}
