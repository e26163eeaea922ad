/* HIP's part in preparing and starting a kernel. */
#include "gpu.h"

/* There is nothing to prepare. HIP can neither list a kernel's parameters nor start it early, and
 * large shared memory needs no opt-in. */
c_acc_status gpu_kernel_prepare(struct kernel *kernel, const void *binary, size_t bytes,
                                const char *entry) {
  (void)kernel, (void)binary, (void)bytes, (void)entry;
  return C_ACC_SUCCESS;
}

c_acc_status gpu_kernel_start(const struct kernel *kernel, const c_acc_grid *grid, void **values,
                              gpu_stream stream) {
  const uint32_t *groups = grid->groups, *threads = grid->threads;
  return GPU_ON(kernel->device, hipModuleLaunchKernel(kernel->function, groups[0], groups[1],
                                                      groups[2], threads[0], threads[1], threads[2],
                                                      kernel->shared_bytes, stream, values, NULL));
}
