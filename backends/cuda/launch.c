/* CUDA's part in preparing and starting a kernel. */
#include "gpu.h"
#include "signature.h"

c_acc_status gpu_kernel_prepare(struct kernel *kernel, const void *binary, size_t bytes,
                                const char *entry) {
  kernel->parameter_count = signature_read(binary, bytes, entry, kernel->parameter_bytes);
  /* An early start depends on the architecture that the code was compiled for, not on the device's.
   * In PTX before sm_90, c_acc_await_previous does nothing, even on a new GPU. */
  int capability = 0;
  TRY(GPU_ON(kernel->device,
             cuFuncGetAttribute(&capability, CU_FUNC_ATTRIBUTE_PTX_VERSION, kernel->function)));
  if (capability < 90) kernel->starts_early = false;
  return GPU_ON(kernel->device, cuFuncSetAttribute(kernel->function,
                                                   CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                   (int)kernel->shared_bytes));
}

c_acc_status gpu_kernel_start(const struct kernel *kernel, const c_acc_grid *grid, void **values,
                              gpu_stream stream) {
  CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                             .value.programmaticStreamSerializationAllowed = 1};
  const CUlaunchConfig config = {.gridDimX = grid->groups[0],
                                 .gridDimY = grid->groups[1],
                                 .gridDimZ = grid->groups[2],
                                 .blockDimX = grid->threads[0],
                                 .blockDimY = grid->threads[1],
                                 .blockDimZ = grid->threads[2],
                                 .sharedMemBytes = kernel->shared_bytes,
                                 .hStream = stream,
                                 .attrs = &early,
                                 .numAttrs = kernel->starts_early};
  return GPU_ON(kernel->device, cuLaunchKernelEx(&config, kernel->function, values, NULL));
}
