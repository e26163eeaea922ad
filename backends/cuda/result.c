/* CUDA's results, as statuses and as text. */
#include "gpu.h"

c_acc_status gpu_status_of(gpu_result result) {
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY: return C_ACC_ERROR_OUT_OF_MEMORY;
  case CUDA_ERROR_NOT_SUPPORTED: return C_ACC_ERROR_UNSUPPORTED;
  /* After each of these, the context is unusable. */
  case CUDA_ERROR_ECC_UNCORRECTABLE:
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_CONTEXT_IS_DESTROYED:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED: return C_ACC_ERROR_DEVICE_LOST;
  default: return C_ACC_ERROR_BACKEND;
  }
}

const char *gpu_result_name(gpu_result result) {
  const char *name = NULL;
  if (result == CUDA_ERROR_STUB_LIBRARY) return "CUDA_ERROR_STUB_LIBRARY";
  return cuGetErrorName(result, &name) == CUDA_SUCCESS ? name : "unnamed";
}

const char *gpu_result_text(gpu_result result) {
  const char *text = NULL;
  /* The toolkit's stub of libcuda fails every call with this error, even cuGetErrorString. */
  if (result == CUDA_ERROR_STUB_LIBRARY) return "libcuda is the toolkit's stub, not a driver";
  return cuGetErrorString(result, &text) == CUDA_SUCCESS ? text : "unknown error";
}
