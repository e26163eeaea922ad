#include "kernel.h"

#include "../arguments.h"
#include "launch.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct kernel {
  void *library;
  struct c_acc_compiled compiled;
};

/* For a path that it has loaded before, dlopen returns the earlier library, and descriptors are
 * reused. So each path spells a serial number, with "/." for a one and "/" for a zero. It names the
 * process by its number, since a debugger opens the path too. */
static void name_descriptor(char path[256], int descriptor) {
  static _Atomic uint64_t serial_numbers;
  char process[32] = "";
  if (readlink("/proc/self", process, sizeof process - 1) < 0) strcpy(process, "self");
  path += sprintf(path, "/proc/%s/fd", process);
  for (uint64_t bits = ++serial_numbers; bits; bits /= 2)
    path = stpcpy(path, bits % 2 ? "/." : "/");
  sprintf(path, "/%d", descriptor);
}

/* A short write sets no errno, so this goes on until one fails. */
static bool write_all(int descriptor, const char *data, size_t bytes) {
  for (ssize_t written; bytes; data += written, bytes -= (size_t)written)
    if ((written = write(descriptor, data, bytes)) < 0) return false;
  return true;
}

/* From memory, because sites forbid running code from the folder for temporary files. */
static c_acc_status load_library(const void *binary, size_t bytes, void **library) {
  const int descriptor = memfd_create("c_acc kernel", MFD_CLOEXEC);
  c_acc_status status = C_ACC_SUCCESS;
  if (descriptor < 0 || !write_all(descriptor, binary, bytes)) {
    status = FAIL(C_ACC_ERROR_BACKEND, "cannot hold the kernel in a file: %s", strerror(errno));
  } else {
    char path[256];
    name_descriptor(path, descriptor);
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!*library) status = FAIL(C_ACC_ERROR_BACKEND, "cannot load the kernel: %s", dlerror());
  }
  if (descriptor >= 0) close(descriptor);
  return status;
}

static c_acc_status describe(struct kernel *kernel, const char *entry) {
  char *symbol = NULL;
  if (asprintf(&symbol, "c_acc_describe_%s", entry) < 0) return FAIL_NO_HOST_MEMORY();
  void (*fill)(struct c_acc_compiled *) = NULL;
  *(void **)&fill = dlsym(kernel->library, symbol);
  free(symbol);
  if (!fill) {
    dlerror(); /* else the client would find this failure there */
    return FAIL(C_ACC_ERROR_ARGUMENT, "the source has no C_ACC_KERNEL named \"%s\"", entry);
  }
  fill(&kernel->compiled);
  return C_ACC_SUCCESS;
}

c_acc_status host_kernel_load(int device, const c_acc_kernel_source *source, const void *binary,
                              size_t bytes, void **result) {
  (void)device;
  struct kernel *kernel = calloc(1, sizeof *kernel);
  if (!kernel) return FAIL_NO_HOST_MEMORY();
  c_acc_status status = load_library(binary, bytes, &kernel->library);
  if (status == C_ACC_SUCCESS) status = describe(kernel, source->entry);
  if (status == C_ACC_SUCCESS)
    *result = kernel;
  else
    host_kernel_unload(kernel);
  return status;
}

void host_kernel_unload(void *opaque) {
  struct kernel *kernel = opaque;
  if (kernel->library) dlclose(kernel->library);
  free(kernel);
}

c_acc_status host_kernel_check(void *opaque, const c_acc_argument *arguments, int count) {
  const struct c_acc_compiled *compiled = &((struct kernel *)opaque)->compiled;
  _Static_assert(sizeof compiled->parameter_bytes == C_ACC_MAX_ARGUMENTS * sizeof(size_t), "");
  return arguments_check(arguments, count, compiled->parameter_bytes, compiled->parameter_count);
}

c_acc_status host_kernel_run(void *opaque, const c_acc_grid *grid, const c_acc_argument *arguments,
                             int count) {
  TRY(host_kernel_check(opaque, arguments, count));
  const void *values[C_ACC_MAX_ARGUMENTS];
  for (int i = 0; i < count; ++i) values[i] = argument_address(&arguments[i]);
  return launch_on_threads(&((struct kernel *)opaque)->compiled, grid, values);
}
