#include "mixed.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "upload.h"

#include <stdbool.h>
#include <string.h>
#ifdef __SSE2__
#  include <emmintrin.h>
#endif

enum {
  HOST_ROW = 7, /* m, n, k, a, b, c and one unused integer */
  TASK_BYTES = 6 * sizeof(int32_t),
  COMPACT_BYTES = 4 * sizeof(int32_t),
  PREFETCHED_ROWS = 72
};

/* A stack can hold B blocks of both layouts, so it is split into one stack for each. */
struct halves {
  c_smm_stack of[2];
};

static int32_t compact_shape(const int *row) {
  return row[0] + (C_SMM_MAX_COMPACT_EDGE + 1) * (row[1] + (C_SMM_MAX_COMPACT_EDGE + 1) * row[2]);
}

/* Packs a stack whose B blocks are all transposed, as is usual. This loop limits the rate of one
 * submitting thread. Its stores bypass the CPU's cache, so the pinned buffer is not read first, and
 * the upload need not fetch it from the cache. */
static void pack_compactly(const int *rows, int count, char *tasks, struct halves *halves) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    const int *row = rows + i * HOST_ROW;
    __builtin_prefetch(rows + MIN(i + PREFETCHED_ROWS, count) * HOST_ROW);
#ifdef __SSE2__
    const __m128 shape = _mm_castsi128_ps(_mm_cvtsi32_si128(compact_shape(row)));
    _mm_stream_ps((float *)tasks + 4 * i,
                  _mm_move_ss(_mm_loadu_ps((const float *)(row + 2)), shape));
#else
    const int32_t task[] = {compact_shape(row), row[3], row[4], row[5]};
    memcpy(tasks + i * COMPACT_BYTES, task, COMPACT_BYTES);
#endif
  }
#ifdef __SSE2__
  _mm_sfence();
#endif
  halves->of[C_SMM_B_TRANSPOSED].format = C_SMM_MIXED_COMPACT;
  halves->of[C_SMM_B_NORMAL].count = 0;
}

/* Packs the entries whose B is transposed from the buffer's front, and the others from its back. */
static void pack_by_layout(const int *rows, int count, int max_edge, char *tasks,
                           struct halves *halves) {
  for (c_smm_layout layout = 0; layout <= C_SMM_B_TRANSPOSED; ++layout) {
    c_smm_stack *half = &halves->of[layout];
    half->layout = layout;
    half->count = half->m = half->n = half->k = 0;
  }
  for (const int *row = rows; row < rows + (ptrdiff_t)count * HOST_ROW; row += HOST_ROW) {
    c_smm_stack *half = &halves->of[layout_of(row[1], row[2], max_edge)];
    const int64_t at = half->layout == C_SMM_B_TRANSPOSED ? half->count : count - 1 - half->count;
    memcpy(tasks + at * TASK_BYTES, row, TASK_BYTES);
    ++half->count;
    half->m = MAX(half->m, row[0]);
    half->n = MAX(half->n, row[1]);
    half->k = MAX(half->k, row[2]);
  }
}

/* Rounds up to a power of two, so that the pool soon has a buffer for every stack. Allocating fresh
 * pinned memory takes longer than multiplying a stack. */
static size_t buffer_size_for(size_t bytes) {
  size_t size = 4096;
  while (size < bytes) size *= 2;
  return size;
}

static c_acc_status multiply_halves(struct halves *halves, const char *pinned, size_t bytes,
                                    c_acc_stream stream) {
  c_smm_stack *transposed = &halves->of[C_SMM_B_TRANSPOSED], *normal = &halves->of[C_SMM_B_NORMAL];
  /* The second half's kernel is compiled first, so that a failure leaves C unchanged. */
  if (transposed->count && normal->count) TRY(c_smm_prepare(normal, C_ACC_SELECTED, NULL));
  void *tasks = NULL;
  TRY(upload_beside(pinned, bytes, buffer_size_for(bytes), stream, &tasks));
  transposed->entries = tasks;
  c_acc_status status = c_smm_multiply(transposed, stream);
  if (status == C_ACC_SUCCESS && normal->count) {
    normal->entries = (char *)tasks + transposed->count * TASK_BYTES;
    status = c_smm_multiply(normal, stream);
  }
  c_acc_memory_free(tasks, stream);
  return status;
}

c_acc_status mixed_multiply(const c_smm_stack *stack, const int *rows, int max_edge,
                            c_acc_stream stream) {
  if (stack->count <= 0) return c_smm_multiply(stack, stream);
  if (!rows) return FAIL(C_ACC_ERROR_ARGUMENT, "the host's stack is NULL, but the stack is mixed");
  const bool is_compact = stack->layout == C_SMM_B_TRANSPOSED &&
                          MAX(stack->m, MAX(stack->n, stack->k)) <= C_SMM_MAX_COMPACT_EDGE;
  const size_t bytes = (size_t)stack->count * (is_compact ? COMPACT_BYTES : TASK_BYTES);
  void *pinned = NULL;
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, buffer_size_for(bytes), stream, &pinned));
  struct halves halves = {{*stack, *stack}};
  if (is_compact)
    pack_compactly(rows, (int)stack->count, pinned, &halves);
  else
    pack_by_layout(rows, (int)stack->count, max_edge, pinned, &halves);
  const c_acc_status status = multiply_halves(&halves, pinned, bytes, stream);
  c_acc_memory_free(pinned, stream);
  return status;
}
