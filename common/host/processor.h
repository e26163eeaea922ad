/* Which of the kernels that are built on vectors.h this processor can run. */
#ifndef COMMON_HOST_PROCESSOR_H
#define COMMON_HOST_PROCESSOR_H

#include <stdbool.h>

#ifdef __x86_64__
#  define PROCESSOR_HAS(feature) __builtin_cpu_supports(feature)
#else
#  define PROCESSOR_HAS(feature) false
#endif

static inline bool processor_has_avx2(void) {
  return PROCESSOR_HAS("avx2") && PROCESSOR_HAS("fma");
}

static inline bool processor_has_avx512(void) {
  return PROCESSOR_HAS("avx512bw") && PROCESSOR_HAS("avx512dq");
}

#endif
