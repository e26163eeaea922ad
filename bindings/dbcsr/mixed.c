#include "mixed.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "upload.h"

#include <stdatomic.h>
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

static ptrdiff_t task_bytes(const c_smm_stack *stack) {
  return stack->format == C_SMM_MIXED_COMPACT ? COMPACT_BYTES : TASK_BYTES;
}

static int32_t compact_shape(const int *row) {
  return row[0] + (C_SMM_MAX_COMPACT_EDGE + 1) * (row[1] + (C_SMM_MAX_COMPACT_EDGE + 1) * row[2]);
}

/* Packing limits the rate of one submitting thread. These stores bypass the CPU's cache, so the
 * pinned buffer is not read first, and the upload need not fetch it from the cache. */
static inline void write_compactly(const int *row, char *task) {
#ifdef __SSE2__
  const __m128 shape = _mm_castsi128_ps(_mm_cvtsi32_si128(compact_shape(row)));
  _mm_stream_ps((float *)task, _mm_move_ss(_mm_loadu_ps((const float *)(row + 2)), shape));
#else
  memcpy(task, (int32_t[]){compact_shape(row), row[3], row[4], row[5]}, COMPACT_BYTES);
#endif
}

static void finish_writing(void) {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

static inline const int *read_row(const int *rows, ptrdiff_t at, ptrdiff_t count) {
  __builtin_prefetch(rows + MIN(at + PREFETCHED_ROWS, count) * HOST_ROW);
  return rows + at * HOST_ROW;
}

/* The usual stack has short edges, so all of its B blocks are transposed. */
static void pack_transposed(const int *rows, int count, char *tasks, struct halves *halves) {
  for (ptrdiff_t i = 0; i < count; ++i)
    write_compactly(read_row(rows, i, count), tasks + i * COMPACT_BYTES);
  halves->of[C_SMM_B_NORMAL].count = 0;
}

/* Packs the entries whose B is transposed from the buffer's front, and the others from its back. */
static void pack_by_layout(const int *rows, int count, int max_edge, char *tasks,
                           struct halves *halves) {
  c_smm_stack *transposed = &halves->of[C_SMM_B_TRANSPOSED], *normal = &halves->of[C_SMM_B_NORMAL];
  const ptrdiff_t each = task_bytes(normal);
  ptrdiff_t front = 0, back = count;
  int most_n = 0, most_k = 0;
  for (ptrdiff_t i = 0; i < count; ++i) {
    const int *row = read_row(rows, i, count);
    const int is_front = layout_of(row[1], row[2], max_edge) == C_SMM_B_TRANSPOSED;
    back -= !is_front;
    char *task = tasks + (is_front ? front : back) * each;
    front += is_front;
    most_n = MAX(most_n, is_front * row[1]);
    most_k = MAX(most_k, is_front * row[2]);
    if (each == COMPACT_BYTES)
      write_compactly(row, task);
    else
      memcpy(task, row, TASK_BYTES);
  }
  transposed->layout = C_SMM_B_TRANSPOSED;
  transposed->count = front, transposed->n = most_n, transposed->k = most_k;
  normal->layout = C_SMM_B_NORMAL;
  normal->count = count - front;
}

static atomic_bool is_half_done;

c_acc_status mixed_check_results(void) {
  if (!is_half_done) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_BACKEND,
              "a mixed stack has failed after a part of it had run, so the product is wrong");
}

void mixed_end(void) {
  is_half_done = false;
  uploads_end();
}

static c_acc_status multiply_halves(struct halves *halves, const char *pinned, size_t bytes,
                                    c_acc_stream stream) {
  c_smm_stack *transposed = &halves->of[C_SMM_B_TRANSPOSED], *normal = &halves->of[C_SMM_B_NORMAL];
  /* The second half's kernel is compiled first, so that a failure leaves C unchanged. */
  if (transposed->count && normal->count) {
    int device = 0;
    TRY(c_acc_stream_device(stream, &device));
    TRY(c_smm_prepare(normal, device, NULL));
  }
  void *tasks = NULL;
  TRY(upload_beside(pinned, bytes, stream, &tasks));
  transposed->entries = tasks;
  c_acc_status status = c_smm_multiply(transposed, stream);
  if (status == C_ACC_SUCCESS && normal->count) {
    normal->entries = (char *)tasks + transposed->count * task_bytes(transposed);
    status = c_smm_multiply(normal, stream);
    if (status != C_ACC_SUCCESS && transposed->count) is_half_done = true;
  }
  c_acc_memory_free(tasks, stream);
  return status;
}

c_acc_status mixed_multiply(const c_smm_stack *stack, const int *rows, int max_edge,
                            c_acc_stream stream) {
  if (stack->count <= 0) return c_smm_multiply(stack, stream);
  if (!rows) return FAIL(C_ACC_ERROR_ARGUMENT, "the host's stack is NULL, but the stack is mixed");
  c_smm_stack packed = *stack;
  if (MAX(stack->m, MAX(stack->n, stack->k)) <= C_SMM_MAX_COMPACT_EDGE)
    packed.format = C_SMM_MIXED_COMPACT;
  const size_t bytes = (size_t)(stack->count * task_bytes(&packed));
  void *pinned = NULL;
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, bytes, stream, &pinned));
  struct halves halves = {{packed, packed}};
  if (packed.format == C_SMM_MIXED_COMPACT && packed.layout == C_SMM_B_TRANSPOSED)
    pack_transposed(rows, (int)stack->count, pinned, &halves);
  else
    pack_by_layout(rows, (int)stack->count, max_edge, pinned, &halves);
  finish_writing();
  const c_acc_status status = multiply_halves(&halves, pinned, bytes, stream);
  c_acc_memory_free(pinned, stream);
  return status;
}
