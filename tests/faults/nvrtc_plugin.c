/* A plugin that tests NVRTC where there is no GPU. It is the host's, but poses as an H100, and
 * compiles its kernels for that. A launch does nothing, so no result is right. */
#include "backends/gpu/compiler.h"
#include "c_acc_backend.h"

extern const char embedded_prelude_h[];

const c_acc_backend *host_backend_entry(void);

static c_acc_status device_query(int device, c_acc_device_info *info) {
  const c_acc_status status = host_backend_entry()->device_query(device, info);
  info->architecture = "sm_90";
  info->compiler = "NVRTC";
  info->kind = C_ACC_DEVICE_GPU;
  info->language = C_ACC_LANGUAGE_CUDA;
  info->features = C_ACC_FEATURE_DOUBLE | C_ACC_FEATURE_ATOMIC_DOUBLE;
  info->shared_bytes = 227 << 10;
  info->compute_units = 132;
  info->warp_threads = 32;
  info->group_threads = 1024;
  return status;
}

static const char *kernel_prelude(int device) {
  (void)device;
  return embedded_prelude_h;
}

static c_acc_status kernel_compile(int device, const char *text, const char *const *options,
                                   void **binary, size_t *bytes) {
  (void)device;
  return compiler_run("sm_90", text, options, binary, bytes);
}

static c_acc_status kernel_load(int device, const c_acc_kernel_source *source, const void *binary,
                                size_t bytes, void **kernel) {
  (void)device, (void)source, (void)binary, (void)bytes;
  *kernel = NULL;
  return C_ACC_SUCCESS;
}

static void kernel_unload(void *kernel) { (void)kernel; }

static c_acc_status kernel_launch(void *kernel, const c_acc_grid *grid,
                                  const c_acc_argument *arguments, int count, void *stream) {
  (void)kernel, (void)grid, (void)arguments, (void)count, (void)stream;
  return C_ACC_SUCCESS;
}

const c_acc_backend *c_acc_backend_entry(void) {
  static c_acc_backend table;
  table = *host_backend_entry();
  table.device_query = device_query;
  table.kernel_prelude = kernel_prelude;
  table.kernel_compile = kernel_compile;
  table.kernel_load = kernel_load;
  table.kernel_unload = kernel_unload;
  table.kernel_launch = kernel_launch;
  table.kernel_check = NULL;
  return &table;
}
