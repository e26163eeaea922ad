#include "block_kernel.h"
#include "blocks.h"
#include "common/arithmetic.h"
#include "common/input.h"
#include "common/status.h"
#include "host.h"
#include "smm/base/profiled.h"

enum { FILLING_BLOCKS = 8 /* that keep a compute unit busy, with a warp for each */ };

static c_acc_status launch(const struct block_kernel *kernel, const struct blocks *blocks,
                           void *results, size_t result_bytes, c_acc_stream stream) {
  const c_smm_blocks *given = &blocks->given;
  const int index_base = (int)given->index_base;
  const int batch = block_kernel_batch(kernel, 1);
  for (int64_t done = 0; done < given->count; done += batch) {
    const int count = (int)MIN(batch, given->count - done);
    const c_acc_grid grid = {{(uint32_t)DIVIDE_UP(count, kernel->group.blocks)},
                             {(uint32_t)kernel->group.threads}};
    const c_acc_argument arguments[] = {{blocks_indices_from(blocks, given->offsets, done), 0},
                                        {blocks_indices_from(blocks, given->lengths, done), 0},
                                        {given->data, 0},
                                        {(char *)results + (size_t)done * result_bytes, 0},
                                        {&index_base, sizeof index_base},
                                        {&count, sizeof count}};
    TRY(c_acc_kernel_launch(kernel->compiled, &grid, arguments, COUNT_OF(arguments), stream));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status find_norms(const c_smm_blocks *theirs, c_smm_type type, void *results,
                               c_acc_stream stream) {
  struct blocks blocks;
  const c_smm_blocks *given = &blocks.given;
  TRY(blocks_read(theirs, stream, &blocks));
  if (type != C_SMM_DOUBLE && type != C_SMM_FLOAT)
    return FAIL(C_ACC_ERROR_ARGUMENT, "type is %d; use C_SMM_DOUBLE or C_SMM_FLOAT", (int)type);
  if (!given->count) return C_ACC_SUCCESS;
  const size_t result_bytes = (size_t)type_bytes(type);
  TRY(blocks_check_indices(&blocks, "blocks->offsets", given->offsets));
  TRY(blocks_check_indices(&blocks, "blocks->lengths", given->lengths));
  TRY(input_check_array("blocks->data", given->data, blocks.device, blocks.element_bytes, 0, NULL));
  TRY(input_check_array("norms", results, blocks.device, result_bytes,
                        result_bytes * (size_t)given->count, NULL));

  c_acc_device_info device = {.size = sizeof device};
  TRY(c_acc_device_query(blocks.device, &device));
  if (device.language == C_ACC_LANGUAGE_HOST) return host_norms(&blocks, type, results, stream);
  const bool are_few = device.kind == C_ACC_DEVICE_GPU &&
                       given->count < FILLING_BLOCKS * (int64_t)device.compute_units;
  const struct variant variant = {are_few ? NORMS_BY_GROUPS : NORMS_BY_WARPS, given->type,
                                  blocks_are_wide(&blocks), .norm_type = type};
  struct block_kernel *kernel = NULL;
  TRY(block_kernel_get(blocks.device, &variant, &kernel));
  return launch(kernel, &blocks, results, result_bytes, stream);
}

c_acc_status c_smm_norms(const c_smm_blocks *blocks, c_smm_type type, void *norms,
                         c_acc_stream stream) {
  return PROFILED(find_norms(blocks, type, norms, stream));
}
