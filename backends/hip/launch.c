/* HIP's part in preparing and starting a kernel. */
#include "gpu.h"

/* HIP can neither list a kernel's parameters nor start it early, and large shared memory needs no
 * opt-in. */
c_acc_status gpu_kernel_prepare(struct kernel *kernel, const void *binary, size_t bytes,
                                const char *entry) {
  (void)binary, (void)bytes, (void)entry;
  return GPU_ON(kernel->device,
                hipFuncGetAttribute(&kernel->most_threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                    kernel->function));
}

c_acc_status gpu_kernel_start(const struct kernel *kernel, const c_acc_grid *grid, void **values,
                              gpu_stream stream) {
  const uint32_t *groups = grid->groups, *threads = grid->threads;
  const int wanted = (int)(threads[0] * threads[1] * threads[2]);
  /* HIP would answer with the same result as for a fault of the device. */
  if (wanted > kernel->most_threads)
    return FAIL(C_ACC_ERROR_ARGUMENT, "a group has %d threads, but this kernel can have at most %d",
                wanted, kernel->most_threads);
  return GPU_ON(kernel->device, hipModuleLaunchKernel(kernel->function, groups[0], groups[1],
                                                      groups[2], threads[0], threads[1], threads[2],
                                                      kernel->shared_bytes, stream, values, NULL));
}
