/* The devices of all platforms, each with a context of its own. */
#include "common/arithmetic.h"
#include "common/thread_trial.h"
#include "opencl.h"
#include "presence.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 256 };

#define QUERY(device, name, value)                                                                 \
  CL_CHECK(clGetDeviceInfo((device)->id, name, sizeof(value), &(value), NULL))

extern const char embedded_prelude_h[];

struct device *devices;
static int device_count;

/* In the order in which the devices are listed. */
enum grade { GPU_WITH_FP64, OTHER_GPU, OTHER_DEVICE, GRADE_COUNT };

static enum grade grade_of(cl_device_id id) {
  cl_device_type type = 0;
  cl_device_fp_config double_precision = 0;
  clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  clGetDeviceInfo(id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof double_precision, &double_precision, NULL);
  return !(type & CL_DEVICE_TYPE_GPU) ? OTHER_DEVICE : double_precision ? GPU_WITH_FP64 : OTHER_GPU;
}

static void list_devices(cl_platform_id platform, enum grade wanted) {
  cl_device_id ids[MAX_DEVICES];
  cl_uint count = 0;
  /* A platform without devices, or a broken one, must not hide the others. */
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS) return;
  for (cl_uint i = 0; i < count && i < MAX_DEVICES && device_count < MAX_DEVICES; ++i)
    if (grade_of(ids[i]) == wanted) devices[device_count++].id = ids[i];
}

static void close_backend(void) {
  for (int i = 0; i < device_count; ++i) free(devices[i].prelude);
  free(devices);
}

/* At its start, a driver for CPUs takes a thread for each core. PoCL aborts if it is denied one. */
static c_acc_status check_threads(bool may_have_gpu) {
  static bool has_passed;
  const int wanted = may_have_gpu ? 1 : (int)sysconf(_SC_NPROCESSORS_ONLN);
  const int granted = has_passed ? wanted : try_threads(wanted);
  has_passed = granted == wanted;
  if (has_passed) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNAVAILABLE,
              "its drivers start threads, and the system allows only %d more", granted);
}

static c_acc_status open_backend(const c_acc_services *services, int *count) {
  core = services;
  const bool may_have_gpu = gpu_may_be_present();
  if (!may_have_gpu && core->size > offsetof(c_acc_services, is_automatic) && core->is_automatic)
    return FAIL(C_ACC_ERROR_UNAVAILABLE,
                "it has no GPU, since /dev shows none, and other devices are only taken by name");
  TRY(check_threads(may_have_gpu));
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  const cl_int result = clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
  if (result == CL_PLATFORM_NOT_FOUND_KHR || (result == CL_SUCCESS && platform_count == 0))
    return FAIL(C_ACC_ERROR_UNAVAILABLE, "the OpenCL loader finds no platform");
  TRY(opencl_status(result, "clGetPlatformIDs"));

  devices = calloc(MAX_DEVICES, sizeof *devices);
  if (!devices) return FAIL_NO_HOST_MEMORY();
  device_count = 0;
  for (enum grade wanted = 0; wanted < GRADE_COUNT; ++wanted)
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; ++i)
      list_devices(platforms[i], wanted);
  *count = device_count;
  if (device_count) return C_ACC_SUCCESS;
  close_backend();
  return FAIL(C_ACC_ERROR_UNAVAILABLE, "no OpenCL platform has a device");
}

static c_acc_status read_extensions(const struct device *device, char **extensions) {
  size_t bytes = 0;
  TRY(CL_CHECK(clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &bytes)));
  *extensions = calloc(bytes + 1, 1);
  if (!*extensions) return FAIL_NO_HOST_MEMORY();
  return CL_CHECK(clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, bytes, *extensions, NULL));
}

/* The fewest lanes that a thread of an Intel GPU can have, or 0 for another device. */
static size_t least_intel_lanes(const struct device *device, const char *extensions,
                                const c_acc_device_info *info) {
  size_t sizes[8] = {0}, least = 0;
  if (info->kind == C_ACC_DEVICE_GPU && strstr(extensions, "cl_intel_required_subgroup_size"))
    clGetDeviceInfo(device->id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL);
  for (size_t i = 0; i < COUNT_OF(sizes) && sizes[i]; ++i)
    if (!least || sizes[i] < least) least = sizes[i];
  return least;
}

/* Fills in what depends on the device's extensions: its features, architecture, warp size and
 * kernel prelude. */
static c_acc_status describe_language(struct device *device, const char *extensions,
                                      c_acc_device_info *info) {
  const bool has_double = strstr(extensions, "cl_khr_fp64");
  const bool has_atomic_double = has_double && strstr(extensions, "cl_khr_int64_base_atomics");
  cl_uint major = 0, minor = 0, warp = 1;
  if (strstr(extensions, "cl_nv_device_attribute_query")) {
    TRY(QUERY(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, major));
    TRY(QUERY(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, minor));
    TRY(QUERY(device, CL_DEVICE_WARP_SIZE_NV, warp));
    snprintf(device->architecture, sizeof device->architecture, "sm_%u%u", major, minor);
  } else {
    memcpy(device->architecture, device->name, sizeof device->name); /* gfx90a, at AMD */
    if (strstr(extensions, "cl_amd_device_attribute_query"))
      clGetDeviceInfo(device->id, CL_DEVICE_WAVEFRONT_WIDTH_AMD, sizeof warp, &warp, NULL);
  }
  info->warp_threads = (int)warp;
  info->features = (has_double ? C_ACC_FEATURE_DOUBLE : 0) |
                   (has_atomic_double ? C_ACC_FEATURE_ATOMIC_DOUBLE : 0);
  if (device->prelude ||
      asprintf(&device->prelude,
               "#define C_ACC_PTX %u\n#define C_ACC_INTEL_LANES %zu\n#define C_ACC_HAS_DOUBLE %d\n"
               "#define C_ACC_HAS_ATOMIC_DOUBLE %d\n%s",
               100 * major + 10 * minor, least_intel_lanes(device, extensions, info), has_double,
               has_atomic_double, embedded_prelude_h) >= 0)
    return C_ACC_SUCCESS;
  device->prelude = NULL;
  return FAIL_NO_HOST_MEMORY();
}

static c_acc_status describe_compiler(struct device *device) {
  cl_platform_id platform = NULL;
  char platform_name[240], driver[240];
  TRY(CL_CHECK(
      clGetDeviceInfo(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL)));
  TRY(CL_CHECK(
      clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL)));
  TRY(QUERY(device, CL_DRIVER_VERSION, driver));
  snprintf(device->compiler, sizeof device->compiler, "%s %s", platform_name, driver);
  /* Before 6.0, PoCL can abort if a kernel starts while it still runs with a smaller grid. */
  device->chains_launches =
      strcmp(platform_name, "Portable Computing Language") == 0 && strtol(driver, NULL, 10) < 6;
  device->builds_with_rand = strcmp(platform_name, "NVIDIA CUDA") == 0;
  device->builds_in_turn = strcmp(platform_name, "Oclgrind") == 0;
  return C_ACC_SUCCESS;
}

static c_acc_status device_query(int index, c_acc_device_info *info) {
  struct device *device = &devices[index];
  cl_device_type type = 0;
  cl_ulong shared_bytes = 0;
  cl_uint units = 0;
  size_t threads = 0;
  TRY(QUERY(device, CL_DEVICE_NAME, device->name));
  TRY(QUERY(device, CL_DEVICE_TYPE, type));
  TRY(QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->memory_bytes));
  TRY(QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer_bytes));
  TRY(QUERY(device, CL_DEVICE_LOCAL_MEM_SIZE, shared_bytes));
  TRY(QUERY(device, CL_DEVICE_MAX_COMPUTE_UNITS, units));
  TRY(QUERY(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, threads));
  TRY(describe_compiler(device));
  info->name = device->name;
  info->architecture = device->architecture;
  info->compiler = device->compiler;
  info->kind = type & CL_DEVICE_TYPE_GPU   ? C_ACC_DEVICE_GPU
               : type & CL_DEVICE_TYPE_CPU ? C_ACC_DEVICE_CPU
                                           : C_ACC_DEVICE_OTHER;
  info->language = C_ACC_LANGUAGE_OPENCL;
  info->memory_bytes = device->memory_bytes;
  info->shared_bytes = shared_bytes;
  info->compute_units = (int)units;
  info->group_threads = (int)threads;

  char *extensions = NULL;
  c_acc_status status = read_extensions(device, &extensions);
  if (status == C_ACC_SUCCESS) status = describe_language(device, extensions, info);
  free(extensions);
  return status;
}

static c_acc_status device_open(int index, void **native) {
  struct device *device = &devices[index];
  cl_int result = CL_SUCCESS;
  *native = device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &result);
  TRY(opencl_status(result, "clCreateContext"));
  device->housekeeping = clCreateCommandQueue(device->context, device->id, 0, &result);
  if (result != CL_SUCCESS) clReleaseContext(device->context);
  return opencl_status(result, "clCreateCommandQueue");
}

static void device_close(int device) {
  clReleaseCommandQueue(devices[device].housekeeping);
  clReleaseContext(devices[device].context);
}

/* OpenCL cannot tell how much memory other processes hold, so only our own is subtracted. */
static c_acc_status device_memory(int device, uint64_t *available_bytes) {
  const cl_ulong total = devices[device].memory_bytes, used = devices[device].allocated_bytes;
  *available_bytes = used < total ? total - used : 0;
  return C_ACC_SUCCESS;
}

void opencl_add_devices(c_acc_backend *table) {
  table->open = open_backend;
  table->close = close_backend;
  table->device_query = device_query;
  table->device_open = device_open;
  table->device_close = device_close;
  table->device_memory = device_memory;
}
