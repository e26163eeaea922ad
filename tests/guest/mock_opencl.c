/* One platform. A device's handle points to its entry in the list of mocks. */
#define CL_TARGET_OPENCL_VERSION 120

#include "c_acc.h"
#include "mocks.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

#define LOADERS(function)                                                                          \
  ((__typeof__(function) *)dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD), #function))

/* An item that is not given reads as zero, or as an empty text. */
static cl_int answer(const void *item, size_t bytes, size_t capacity, void *value, size_t *needed) {
  if (needed) *needed = bytes;
  if (value && capacity < bytes) return CL_INVALID_VALUE;
  if (value) memcpy(memset(value, 0, capacity), item, bytes);
  return CL_SUCCESS;
}

C_ACC_API cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms,
                                  cl_uint *num_platforms) {
  if (mocks.has_real_opencl)
    return LOADERS(clGetPlatformIDs)(num_entries, platforms, num_platforms);
  *platforms = (cl_platform_id)&mocks;
  *num_platforms = *mocks.opencl != 0;
  return CL_SUCCESS;
}

C_ACC_API cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                   size_t param_value_size, void *param_value,
                                   size_t *param_value_size_ret) {
  if (!mocks.has_real_opencl)
    return answer("mock", 5, param_value_size, param_value, param_value_size_ret);
  return LOADERS(clGetPlatformInfo)(platform, param_name, param_value_size, param_value,
                                    param_value_size_ret);
}

C_ACC_API cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type,
                                cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices) {
  if (mocks.has_real_opencl)
    return LOADERS(clGetDeviceIDs)(platform, device_type, num_entries, devices, num_devices);
  for (*num_devices = 0; *num_devices < MOCK_DEVICES && mocks.opencl[*num_devices]; ++*num_devices)
    devices[*num_devices] = (cl_device_id)&mocks.opencl[*num_devices];
  return CL_SUCCESS;
}

static cl_int describe(enum mock_opencl kind, cl_device_info name, size_t capacity, void *value,
                       size_t *needed) {
  const bool has_fp64 = kind != MOCK_GPU_WITHOUT_FP64;
  const cl_bitfield type = kind == MOCK_CPU ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  const cl_bitfield double_precision = has_fp64 ? CL_FP_FMA : 0;
  const char *text = "";
  if (name == CL_DEVICE_TYPE) return answer(&type, sizeof type, capacity, value, needed);
  if (name == CL_DEVICE_DOUBLE_FP_CONFIG)
    return answer(&double_precision, sizeof double_precision, capacity, value, needed);
  if (name == CL_DEVICE_NAME) text = has_fp64 ? "discrete" : "integrated";
  if (name == CL_DEVICE_EXTENSIONS && has_fp64) text = "cl_khr_fp64 cl_khr_int64_base_atomics";
  return answer(text, strlen(text) + 1, capacity, value, needed);
}

C_ACC_API cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                 size_t param_value_size, void *param_value,
                                 size_t *param_value_size_ret) {
  if (mocks.has_real_opencl)
    return LOADERS(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                    param_value_size_ret);
  return describe(*(enum mock_opencl *)device, param_name, param_value_size, param_value,
                  param_value_size_ret);
}
