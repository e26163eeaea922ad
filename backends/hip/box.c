/* A strided copy, as HIP describes it. */
#include "gpu.h"

/* On NVIDIA's platform the struct is CUDA's, and so must be its kind of copy. */
#ifdef __HIP_PLATFORM_NVIDIA__
#  define KIND(kind) hipMemcpyKindToCudaMemcpyKind(kind)
#else
#  define KIND(kind) (kind)
#endif

gpu_box gpu_box_of(c_acc_direction direction, void *destination, const void *source,
                   const c_acc_box *box) {
  const c_acc_pitches to = box->destination, from = box->source;
  return (gpu_box){.srcPtr = {(void *)source, from.row, box->bytes, from.plane / from.row},
                   .dstPtr = {destination, to.row, box->bytes, to.plane / to.row},
                   .extent = {box->bytes, box->rows, box->planes},
                   .kind = KIND(direction == C_ACC_TO_DEVICE ? hipMemcpyHostToDevice
                                : direction == C_ACC_TO_HOST ? hipMemcpyDeviceToHost
                                                             : hipMemcpyDeviceToDevice)};
}
