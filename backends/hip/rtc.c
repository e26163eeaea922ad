/* hipRTC's name and targets. */
#include "rtc.h"

#include "../plugin.h"
#include "compiler.h"

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <stdio.h>
#include <string.h>

/* hipRTC's own version number does not change with the releases; the runtime's does. */
void compiler_name(char *name, size_t capacity) {
  int version = HIP_VERSION;
  hipRuntimeGetVersion(&version);
  snprintf(name, capacity, "hipRTC of HIP %d", version);
}

#ifdef __HIP_PLATFORM_NVIDIA__
c_acc_status compiler_target_of(const char *architecture, struct compiler_target *target) {
  snprintf(target->option, sizeof target->option, "-arch=compute_%s", architecture + strlen("sm_"));
  return C_ACC_SUCCESS;
}
#else
/* The compiler of HIP 5.2 crashes on an architecture that is newer than itself. */
static bool would_crash(const char *architecture) {
  static const char *const known[] = {"gfx7", "gfx8", "gfx90", "gfx10"};
  for (size_t i = 0; i < sizeof known / sizeof *known; ++i)
    if (strncmp(architecture, known[i], strlen(known[i])) == 0) return false;
  return HIP_VERSION_MAJOR == 5 && HIP_VERSION_MINOR <= 2;
}

c_acc_status compiler_target_of(const char *architecture, struct compiler_target *target) {
  if (would_crash(architecture))
    return FAIL(C_ACC_ERROR_COMPILE, "%s is newer than this ROCm", architecture);
  snprintf(target->option, sizeof target->option, "--offload-arch=%s", architecture);
  /* Without this option, a floating-point atomic becomes a loop of compare-and-swap. The native
   * atomic needs memory such as hipMalloc gives, and does nothing on fine-grained host memory. */
  target->extra_option = "-munsafe-fp-atomics";
  return C_ACC_SUCCESS;
}
#endif
