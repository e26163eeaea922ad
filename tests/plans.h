/* Plans that together reach every kernel family, tile, copy and branch, each with a shape that
 * suits it. A device must run all that it has the hardware for, and refuse the others. */
#ifndef TESTS_PLANS_H
#define TESTS_PLANS_H

#include "c_smm.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const struct planned {
  int m, n, k;
  c_smm_type type;
  c_smm_layout layout;
  c_smm_format format;
  const char *plan;
} plans[] = {
    {7, 5, 3, 0, 0, 0, "loops"},
    {99, 5, 3, 0, 1, 0, "loops"},
    {7, 5, 3, 0, 1, 0, "libxsmm"},
    {99, 31, 3, 0, 0, 0, "libxsmm"},
    {3, 14, 3, 0, 1, 0, "avx512"},
    {107, 29, 5, 0, 1, 0, "avx512"},
    {37, 29, 5, 0, 1, 2, "avx512"},
    {3, 14, 3, 0, 1, 0, "avx2"},
    {107, 29, 5, 0, 0, 0, "avx2"},
    {37, 29, 5, 1, 1, 2, "avx2"},
    {13, 11, 3, 0, 0, 0, "plain share=5"},
    {5, 6, 3, 0, 1, 0, "direct tile=fma columns=2 depth=3 batch=3 warps=2 share=7"},
    {5, 6, 3, 0, 1, 0, "direct tile=fma columns=2 depth=3 batch=2 ahead=1 share=2 reach=3"},
    {19, 9, 7, 0, 0, 0, "direct tile=fma rows=2 columns=2 depth=2 warps=3 ahead=1 share=7"},
    {19, 9, 7, 0, 1, 0, "staged tile=fma rows=2 columns=2 depth=3 warps_m=2 stages=3 share=7"},
    {19, 9, 7, 0, 1, 0, "staged tile=fma rows=2 columns=2 depth=3 warps_m=2 groups=5 share=7"},
    {9, 19, 7, 0, 0, 0, "staged tile=fma rows=2 columns=2 depth=4 warps_n=2 share=3 reach=2"},
    {5, 6, 7, 0, 1, 0, "direct tile=mma depth=2 batch=4 warps=2 share=7"},
    {23, 23, 23, 0, 1, 0, "direct tile=mma rows=3 columns=3 depth=4 warps=4 gather=1 share=7"},
    {32, 16, 23, 0, 1, 0, "direct tile=mma rows=4 columns=2 depth=2 ahead=1 share=2 reach=7"},
    {29, 19, 9, 0, 0, 0, "direct tile=mma rows=2 columns=2 depth=1 warps=3 gather=1 share=7"},
    {29, 35, 10, 0, 0, 0, "direct tile=mma rows=3 columns=2 depth=2 warps=3 share=7"},
    {53, 37, 21, 0, 0, 0, "staged tile=mma rows=2 columns=3 depth=2 warps_m=2 stages=3 share=7"},
    {37, 53, 21, 0, 1, 0, "staged tile=mma rows=3 columns=2 depth=4 warps_n=2 share=7"},
    {45, 40, 37, 0, 1, 0,
     "staged tile=mma rows=3 columns=3 depth=4 warps_m=2 warps_n=2 copy=bulk stages=3 share=7"},
    {53, 38, 21, 0, 1, 0, "staged tile=mma rows=2 columns=3 depth=2 warps_m=2 copy=bulk share=7"},
    {37, 21, 43, 0, 1, 0, "staged tile=mma rows=3 columns=3 depth=6 warps_m=2 copy=bulk groups=5"},
    {21, 39, 43, 1, 1, 0, "staged tile=mma rows=3 columns=2 depth=9 copy=bulk share=7"},
    {19, 18, 7, 1, 1, 0, "staged tile=mma rows=2 columns=2 depth=2 copy=bulk share=7"},
    {19, 21, 7, 2, 1, 0, "staged tile=mma rows=2 columns=2 depth=2 copy=bulk share=7"},
    {29, 19, 9, 1, 0, 0, "direct tile=mma rows=2 columns=2 depth=3 batch=2 prefetch=1 share=7"},
    {37, 21, 19, 0, 1, 0, "staged tile=mma rows=2 columns=2 depth=2 warps_m=2 prefetch=1 share=7"},
    {48, 16, 10, 0, 1, 0, "direct tile=mma rows=4 columns=3 depth=2 warps=2 overlap=2 share=7"},
    {32, 64, 6, 1, 1, 0, "direct tile=mfma rows=2 columns=2 depth=2 share=7"},
    {23, 22, 9, 0, 1, 0, "staged tile=mma rows=3 columns=3 depth=3 copy=bulk share=7"},
    {13, 9, 7, 0, 1, 0, "direct tile=mfma depth=2 batch=2 warps=2 share=7"},
    {37, 35, 9, 0, 0, 0, "direct tile=mfma rows=2 depth=1 warps=3 ahead=1 share=7"},
    {37, 45, 21, 0, 0, 0, "staged tile=mfma rows=1 columns=2 depth=2 warps_m=2 stages=3 share=7"},
    {21, 9, 23, 0, 1, 0, "staged tile=mfma rows=1 columns=1 depth=3 warps_m=2 groups=3 share=7"},
    {45, 20, 10, 0, 1, 0, "staged tile=mfma rows=2 columns=1 depth=2 warps_m=2 warps_n=2 share=7"},
    {13, 11, 3, 3, 1, 2, "plain share=5 teams=2"},
    {7, 5, 3, 2, 0, 3, "loops"},
    {7, 5, 3, 1, 1, 2, "libxsmm"},
    {19, 9, 7, 2, 0, 2, "mixed tile=fma rows=2 columns=2 depth=2 warps=4 teams=2 share=7"},
    {37, 21, 11, 0, 1, 2,
     "mixed tile=mma rows=2 columns=2 depth=2 warps=4 gather=2 teams=2 share=7"},
    {37, 21, 11, 3, 0, 3, "mixed tile=mma rows=3 columns=2 depth=1 warps=2 share=7"},
    {37, 21, 11, 2, 1, 2, "mixed tile=mfma rows=2 depth=2 warps=2 teams=2 share=7"},
    {23, 9, 11, 0, 1, 0, "mixed tile=mma rows=2 columns=2 depth=2 warps=2 gather=2 share=7"},
    {19, 21, 48, 0, 0, 0, "direct tile=mma rows=3 columns=3 depth=5 share=7"},
    {45, 37, 43, 0, 0, 0,
     "staged tile=mma rows=3 columns=3 depth=4 warps_m=2 warps_n=2 copy=bulk stages=3 share=7"},
    {21, 39, 43, 1, 0, 0, "staged tile=mma rows=2 columns=2 depth=7 copy=bulk share=7"},
    {13, 13, 13, 1, 1, 0,
     "direct tile=mma rows=2 columns=2 depth=4 batch=2 warps=2 gather=1 share=7"},
    {23, 21, 19, 1, 1, 0, "staged tile=mma rows=3 columns=3 depth=3 copy=bulk share=7"},
    {23, 21, 19, 2, 1, 0, "staged tile=mma rows=3 columns=2 depth=3 warps_n=2 copy=bulk share=7"},
    {19, 21, 7, 1, 1, 0, "direct tile=mfma rows=2 columns=2 depth=2 share=7"},
};

/* Whether the device has what the plan needs. This follows the manual and shares no code with the
 * library, so that a library that refuses too much is found out. */
static inline bool device_suits(const c_acc_device_info *device, const char *plan) {
  const char *architecture = device->architecture;
  const long capability = strncmp(architecture, "sm_", 3) ? 0 : strtol(architecture + 3, NULL, 10);
  const bool is_for_host =
      !strcmp(plan, "loops") || !strcmp(plan, "libxsmm") || !strncmp(plan, "avx", 3);
  if (is_for_host != (device->language == C_ACC_LANGUAGE_HOST)) return false;
  if (strstr(plan, "copy=bulk") || strstr(plan, "prefetch=1"))
    return device->language == C_ACC_LANGUAGE_CUDA && capability >= 90;
  if (strstr(plan, "tile=mma")) return capability >= 80;
  if (strstr(plan, "tile=mfma"))
    return device->language == C_ACC_LANGUAGE_HIP &&
           (!strncmp(architecture, "gfx90a", 6) || !strncmp(architecture, "gfx942", 6));
  return true;
}

#endif
