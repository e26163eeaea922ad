/* A strided copy, as CUDA describes it. */
#include "gpu.h"

/* Two-dimensional copies take this form too: cuMemcpy2DAsync may refuse a pitch that does not come
 * from cuMemAllocPitch. Of each side's two addresses, CUDA reads the one of its memory type. */
gpu_box gpu_box_of(c_acc_direction direction, void *destination, const void *source,
                   const c_acc_box *box) {
  return (gpu_box){
      .srcMemoryType = direction == C_ACC_TO_DEVICE ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
      .srcHost = source,
      .srcDevice = (CUdeviceptr)source,
      .srcPitch = box->source.row,
      .srcHeight = box->source.plane / box->source.row,
      .dstMemoryType = direction == C_ACC_TO_HOST ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
      .dstHost = destination,
      .dstDevice = (CUdeviceptr)destination,
      .dstPitch = box->destination.row,
      .dstHeight = box->destination.plane / box->destination.row,
      .WidthInBytes = box->bytes,
      .Height = box->rows,
      .Depth = box->planes};
}
