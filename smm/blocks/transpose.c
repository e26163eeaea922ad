#include "block_kernel.h"
#include "blocks.h"
#include "common/arithmetic.h"
#include "common/input.h"
#include "common/status.h"
#include "host.h"
#include "smm/base/profiled.h"

enum { SCRATCH_BYTES = 16 << 20 /* stays in a GPU's cache between the two launches */ };

/* A shape earns a kernel of its own with so many elements or calls. Below both, the kernel for any
 * shape costs far less than a compilation. */
enum { EARNING_ELEMENTS = 1 << 24, EARNING_CALLS = 1000 };

static size_t block_bytes(const struct blocks *blocks) {
  return (size_t)blocks->given.rows * (size_t)blocks->given.columns * blocks->element_bytes;
}

static c_acc_status in_shared_memory(const struct block_kernel *kernel, const struct blocks *blocks,
                                     c_acc_stream stream) {
  const int index_base = (int)blocks->given.index_base;
  const int batch = block_kernel_batch(kernel, 1);
  for (int64_t done = 0; done < blocks->given.count; done += batch) {
    const int count = (int)MIN(batch, blocks->given.count - done);
    const c_acc_grid grid = {{(uint32_t)DIVIDE_UP(count, kernel->group.blocks)},
                             {(uint32_t)kernel->group.threads}};
    const c_acc_argument arguments[] = {
        {blocks_indices_from(blocks, blocks->given.offsets, done), 0},
        {blocks->given.data, 0},
        {&index_base, sizeof index_base},
        {&count, sizeof count}};
    TRY(c_acc_kernel_launch(kernel->compiled, &grid, arguments, COUNT_OF(arguments), stream));
  }
  return C_ACC_SUCCESS;
}

static int count_tiles(const c_smm_blocks *given) {
  return DIVIDE_UP(given->rows, TRANSPOSE_TILE_EDGE) *
         DIVIDE_UP(given->columns, TRANSPOSE_TILE_EDGE);
}

/* Square blocks have no scratch. */
static c_acc_status in_tiles(const struct block_kernel *kernel, const struct blocks *blocks,
                             void *scratch, int64_t batch, c_acc_stream stream) {
  const c_smm_blocks *given = &blocks->given;
  const int index_base = (int)given->index_base;
  for (int64_t done = 0; done < given->count; done += batch) {
    const c_acc_grid grid = {{(uint32_t)(MIN(batch, given->count - done) * count_tiles(given))},
                             {(uint32_t)kernel->group.threads}};
    for (int is_second = 0; is_second < (scratch ? 2 : 1); ++is_second) {
      const c_acc_argument arguments[] = {{blocks_indices_from(blocks, given->offsets, done), 0},
                                          {given->data, 0},
                                          {scratch, 0},
                                          {&index_base, sizeof index_base},
                                          {&given->rows, sizeof given->rows},
                                          {&given->columns, sizeof given->columns},
                                          {&is_second, sizeof is_second}};
      TRY(c_acc_kernel_launch(kernel->compiled, &grid, arguments, COUNT_OF(arguments), stream));
    }
  }
  return C_ACC_SUCCESS;
}

/* Without a kernel, the host does the work. */
static c_acc_status for_any_shape(const struct block_kernel *kernel, const struct blocks *blocks,
                                  c_acc_stream stream) {
  if (kernel && blocks->given.rows == blocks->given.columns)
    return in_tiles(kernel, blocks, NULL, block_kernel_batch(kernel, count_tiles(&blocks->given)),
                    stream);
  const int64_t batch =
      MIN(blocks->given.count, (int64_t)DIVIDE_UP(SCRATCH_BYTES, block_bytes(blocks)));
  void *scratch = NULL;
  TRY(c_acc_scratch_allocate((size_t)batch * block_bytes(blocks), stream, &scratch));
  const c_acc_status status = kernel ? in_tiles(kernel, blocks, scratch, batch, stream)
                                     : host_transpose(blocks, scratch, batch, stream);
  TRY(c_acc_memory_free(scratch, stream));
  return status;
}

/* Counts the call, and tells whether the shape has earned a kernel of its own. */
static c_acc_status count_use(const struct variant *variant, const struct blocks *blocks,
                              c_acc_stream stream, bool *has_earned) {
  struct block_kernel *kernel = NULL;
  int is_recording = 0; /* a graph would keep the slower kernel for good */
  TRY(block_kernel_find(blocks->device, variant, &kernel));
  TRY(c_acc_stream_is_recording(stream, &is_recording));
  const uint64_t earning_blocks = (uint64_t)(EARNING_ELEMENTS / (variant->rows * variant->columns));
  kernel->blocks += (uint64_t)blocks->given.count;
  *has_earned = kernel->is_built || is_recording || ++kernel->calls >= EARNING_CALLS ||
                kernel->blocks >= earning_blocks;
  return C_ACC_SUCCESS;
}

static c_acc_status transpose(const c_smm_blocks *theirs, c_acc_stream stream) {
  struct blocks blocks;
  const c_smm_blocks *given = &blocks.given;
  TRY(blocks_read(theirs, stream, &blocks));
  TRY(input_check_range("blocks->rows", given->rows, C_SMM_MAX_EDGE));
  TRY(input_check_range("blocks->columns", given->columns, C_SMM_MAX_EDGE));
  if (!given->count || !given->rows || !given->columns) return C_ACC_SUCCESS;
  TRY(blocks_check_indices(&blocks, "blocks->offsets", given->offsets));
  TRY(input_check_array("blocks->data", given->data, blocks.device, blocks.element_bytes,
                        block_bytes(&blocks), NULL));
  if (given->rows == 1 || given->columns == 1) return C_ACC_SUCCESS; /* the same in memory */

  c_acc_device_info device = {.size = sizeof device};
  TRY(c_acc_device_query(blocks.device, &device));
  if (device.language == C_ACC_LANGUAGE_HOST) return for_any_shape(NULL, &blocks, stream);
  const struct variant any_shape = {TRANSPOSE_IN_TILES, given->type,
                                    .has_wide_offsets = blocks_are_wide(&blocks)};
  const struct variant own_shape = {TRANSPOSE_IN_SHARED_MEMORY, given->type,
                                    blocks_are_wide(&blocks), .rows = given->rows,
                                    .columns = given->columns};
  bool is_specialised =
      transposed_block_bytes(&own_shape) <= device.shared_bytes - device.shared_bytes / 32;
  if (is_specialised && device.kind != C_ACC_DEVICE_CPU)
    TRY(count_use(&own_shape, &blocks, stream, &is_specialised));
  struct block_kernel *kernel = NULL;
  TRY(block_kernel_get(blocks.device, is_specialised ? &own_shape : &any_shape, &kernel));
  return (is_specialised ? in_shared_memory : for_any_shape)(kernel, &blocks, stream);
}

c_acc_status c_smm_transpose(const c_smm_blocks *blocks, c_acc_stream stream) {
  return PROFILED(transpose(blocks, stream));
}
