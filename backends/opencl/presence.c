#include "presence.h"

#include "common/arithmetic.h"

#include <glob.h>
#include <stdlib.h>

/* Of the kernel's drivers for GPUs that compute: any with DRM, AMD's, NVIDIA's, and WSL's. */
static const char device_files[] = "{/dev/dri/renderD*,/dev/kfd,/dev/nvidia*,/proc/driver/nvidia,"
                                   "/dev/dxg}";

/* A driver of the user's own may be a simulator, or reach a GPU in another machine. */
static const char *const driver_variables[] = {"OCL_ICD_FILENAMES", "OCL_ICD_VENDORS",
                                               "OPENCL_VENDOR_PATH", "LD_PRELOAD"};

bool gpu_may_be_present(void) {
  for (size_t i = 0; i < COUNT_OF(driver_variables); ++i) {
    const char *value = secure_getenv(driver_variables[i]);
    if (value && *value) return true;
  }
  glob_t found = {0};
  const int result = glob(device_files, GLOB_BRACE | GLOB_NOSORT, NULL, &found);
  globfree(&found);
  return result != GLOB_NOMATCH;
}
