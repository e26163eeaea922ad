/* NVRTC's name and targets. */
#include "rtc.h"

#include "compiler.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TARGETS = 256 };

void compiler_name(char *name, size_t capacity) {
  int major = 0, minor = 0;
  nvrtcVersion(&major, &minor);
  snprintf(name, capacity, "NVRTC %d.%d", major, minor);
}

/* Returns the device's compute capability if NVRTC knows it. Otherwise it returns the newest
 * earlier one, whose PTX the driver can translate, or 0 if there is none. */
static int nearest_capability(int capability) {
  int count = 0, known[MAX_TARGETS], nearest = 0;
  if (nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > MAX_TARGETS ||
      nvrtcGetSupportedArchs(known) != NVRTC_SUCCESS)
    return capability;
  for (int i = 0; i < count; ++i)
    if (known[i] <= capability && known[i] > nearest) nearest = known[i];
  return nearest;
}

/* NVRTC opens libnvrtc-builtins by name, which fails if the toolkit is not on the loader's path.
 * This plugin's run path has that folder, so the library is loaded here first. If that fails, NVRTC
 * reports it later. */
static void load_builtins(int major, int minor) {
  char name[64];
  snprintf(name, sizeof name, "libnvrtc-builtins.so.%d.%d", major, minor);
  dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

c_acc_status compiler_target_of(const char *architecture, struct compiler_target *target) {
  const int capability = (int)strtol(architecture + strlen("sm_"), NULL, 10);
  const int nearest = nearest_capability(capability);
  if (!nearest) return compiler_refuse(architecture, "an older CUDA toolkit");
  target->is_virtual = nearest != capability;
  snprintf(target->option, sizeof target->option, "-arch=%s_%d",
           target->is_virtual ? "compute" : "sm", nearest);
  int major = 0, minor = 0;
  nvrtcVersion(&major, &minor);
  load_builtins(major, minor);
  if (major >= 13) target->extra_option = "--no-cache"; /* the core caches kernels itself */
  return C_ACC_SUCCESS;
}
