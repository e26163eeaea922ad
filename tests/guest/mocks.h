/* The GPUs that the mocks of the vendors' libraries show. The test program exports the mocks, so
 * the plugins call those in place of the real functions. They are only enough for an init. */
#ifndef TESTS_GUEST_MOCKS_H
#define TESTS_GUEST_MOCKS_H

#include <stdbool.h>

enum { MOCK_DEVICES = 4 };

/* Each list ends at its first zero. */
extern struct mocks {
  int cuda_driver;                     /* as cuDriverGetVersion gives it */
  int cuda_capabilities[MOCK_DEVICES]; /* such as 90 */
  const char *hip_architecture;
  enum mock_opencl { MOCK_CPU = 1, MOCK_GPU_WITHOUT_FP64, MOCK_GPU } opencl[MOCK_DEVICES];
  bool has_real_opencl; /* then the calls go to the loader */
} mocks;

#endif
