/* Ranges for NVIDIA's profilers, where the build has found NVTX. Without a profiler, a range costs
 * one test of a pointer. */
#ifndef COMMON_PROFILE_H
#define COMMON_PROFILE_H

#ifdef HAVE_NVTX
#  include <nvtx3/nvToolsExt.h>
#  define PROFILE_INIT() nvtxInitialize(NULL) /* else the first ranges would race to do it */
#  define PROFILE_BEGIN() nvtxRangePushA(__func__)
#  define PROFILE_END() nvtxRangePop()
#else
#  define PROFILE_INIT() ((void)0)
#  define PROFILE_BEGIN() ((void)0)
#  define PROFILE_END() ((void)0)
#endif

#endif
