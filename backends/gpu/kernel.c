#include "../arguments.h"
#include "compiler.h"
#include "gpu.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

extern const char embedded_prelude_h[];

enum { PRELUDE_BYTES = 8 << 10 };

static char prelude[PRELUDE_BYTES];

/* The prelude is part of the cache's key, so it ends with the compiler's identity. */
static void write_prelude(void) {
  snprintf(prelude, sizeof prelude, "%s// %" PRIx64, embedded_prelude_h, compiler_identity());
}

static const char *kernel_prelude(int device) {
  (void)device;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, write_prelude);
  return prelude;
}

static c_acc_status kernel_compile(int device, const char *text, const char *const *options,
                                   void **binary, size_t *bytes) {
  return compiler_run(gpu_device_architecture(device), text, options, binary, bytes);
}

static void kernel_unload(void *opaque) {
  struct kernel *kernel = opaque;
  if (kernel->module) GPU_QUIETLY_ON(kernel->device, gpu_module_unload(kernel->module));
  free(kernel);
}

static c_acc_status load(struct kernel *kernel, const void *binary, size_t bytes,
                         const char *entry) {
  TRY(GPU_ON(kernel->device, gpu_module_load(&kernel->module, binary)));
  const gpu_result result =
      GPU_QUIETLY_ON(kernel->device, gpu_module_function(&kernel->function, kernel->module, entry));
  if (result == GPU_ERROR_NOT_FOUND)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the source has no C_ACC_KERNEL named \"%s\"", entry);
  TRY(gpu_status(result, "loading the kernel"));
  return gpu_kernel_prepare(kernel, binary, bytes, entry);
}

static c_acc_status kernel_load(int device, const c_acc_kernel_source *source, const void *binary,
                                size_t bytes, void **result) {
  struct kernel *kernel = malloc(sizeof *kernel);
  if (!kernel) return FAIL_NO_HOST_MEMORY();
  *kernel = (struct kernel){.device = device,
                            .shared_bytes = (unsigned)source->shared_bytes,
                            .starts_early = source->flags & C_ACC_KERNEL_EARLY_START,
                            .parameter_count = -1};
  const c_acc_status status = load(kernel, binary, bytes, source->entry);
  if (status == C_ACC_SUCCESS)
    *result = kernel;
  else
    kernel_unload(kernel);
  return status;
}

static c_acc_status kernel_check(void *opaque, const c_acc_argument *arguments, int count) {
  const struct kernel *kernel = opaque;
  if (kernel->parameter_count < 0) return C_ACC_SUCCESS;
  return arguments_check(arguments, count, kernel->parameter_bytes, kernel->parameter_count);
}

static c_acc_status kernel_launch(void *kernel, const c_acc_grid *grid,
                                  const c_acc_argument *arguments, int count, void *stream) {
  TRY(kernel_check(kernel, arguments, count));
  void *values[C_ACC_MAX_ARGUMENTS];
  for (int i = 0; i < count; ++i) values[i] = (void *)argument_address(&arguments[i]);
  return gpu_kernel_start(kernel, grid, values, ((struct stream *)stream)->native);
}

void gpu_add_kernels(c_acc_backend *table) {
  table->kernel_prelude = kernel_prelude;
  table->kernel_compile = kernel_compile;
  table->kernel_load = kernel_load;
  table->kernel_unload = kernel_unload;
  table->kernel_launch = kernel_launch;
  table->kernel_check = kernel_check;
}
