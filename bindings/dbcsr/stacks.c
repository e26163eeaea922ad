/* Stacks, transposes and norms. */
#include "c_smm.h"
#include "common/status.h"
#include "dbcsr.h"
#include "result.h"

#include <stdbool.h>
#include <string.h>
#ifdef __SSE2__
#  include <emmintrin.h>
#endif

enum { HOST_ROW = 7, TASK = 6, TASK_BYTES = TASK * sizeof(int32_t) };

static c_acc_status read_type(int code, c_smm_type *type) {
  switch (code) {
  case DBCSR_REAL4: *type = C_SMM_FLOAT; break;
  case DBCSR_REAL8: *type = C_SMM_DOUBLE; break;
  case DBCSR_COMPLEX4: *type = C_SMM_COMPLEX_FLOAT; break;
  case DBCSR_COMPLEX8: *type = C_SMM_COMPLEX_DOUBLE; break;
  default: return FAIL(C_ACC_ERROR_ARGUMENT, "the type is %d; use 1, 3, 5 or 7", code);
  }
  return C_ACC_SUCCESS;
}

static c_smm_layout layout_of(int n, int k, int max_edge) {
  return n <= max_edge && k <= max_edge ? C_SMM_B_TRANSPOSED : C_SMM_B_NORMAL;
}

/* A mixed stack of DBCSR's can hold B blocks of both layouts, so it is split into one stack for
 * each. */
struct halves {
  c_smm_stack of[2];
};

/* Packs a stack whose B blocks are all transposed, as is usual. The stores bypass the CPU's cache.
 * The pinned buffer is therefore not read first, and the upload need not fetch it from the cache,
 * which makes the upload twice as fast. */
static void pack_all_transposed(const int *rows, int count, char *tasks, struct halves *halves) {
  ptrdiff_t i = 0;
#ifdef __SSE2__
  for (__m128i *to = (__m128i *)tasks; i + 1 < count; i += 2, to += 3) {
    const int *first = rows + i * HOST_ROW, *second = first + HOST_ROW;
    const __m128i middle = _mm_unpacklo_epi64(_mm_loadl_epi64((const __m128i *)(first + 4)),
                                              _mm_loadl_epi64((const __m128i *)second));
    _mm_stream_si128(to, _mm_loadu_si128((const __m128i *)first));
    _mm_stream_si128(to + 1, middle);
    _mm_stream_si128(to + 2, _mm_loadu_si128((const __m128i *)(second + 2)));
  }
  _mm_sfence();
#endif
  for (; i < count; ++i) memcpy(tasks + i * TASK_BYTES, rows + i * HOST_ROW, TASK_BYTES);
  halves->of[C_SMM_B_NORMAL].count = 0;
}

/* Packs the entries whose B is transposed from the buffer's front, and the others from its back. */
static void pack_by_layout(const int *rows, int count, int max_edge, char *tasks,
                           struct halves *halves) {
  int front = 0, back = count, largest[2] = {0};
  for (const int *row = rows; row < rows + (ptrdiff_t)count * HOST_ROW; row += HOST_ROW) {
    const int edge = row[0] > row[1] ? row[0] : row[1];
    if (layout_of(row[1], row[2], max_edge) == C_SMM_B_TRANSPOSED) {
      memcpy(tasks + (ptrdiff_t)front++ * TASK_BYTES, row, TASK_BYTES);
      if (edge > largest[C_SMM_B_TRANSPOSED]) largest[C_SMM_B_TRANSPOSED] = edge;
    } else {
      memcpy(tasks + (ptrdiff_t)--back * TASK_BYTES, row, TASK_BYTES);
      if (edge > largest[C_SMM_B_NORMAL]) largest[C_SMM_B_NORMAL] = edge;
    }
  }
  for (c_smm_layout layout = 0; layout <= C_SMM_B_TRANSPOSED; ++layout) {
    c_smm_stack *half = &halves->of[layout];
    half->layout = layout;
    half->count = layout == C_SMM_B_TRANSPOSED ? front : count - front;
    half->m = half->n = largest[layout];
    half->k = 0;
  }
}

static c_acc_status multiply_halves(struct halves *halves, char *tasks, const char *pinned,
                                    size_t bytes, c_acc_stream stream) {
  c_smm_stack *transposed = &halves->of[C_SMM_B_TRANSPOSED], *normal = &halves->of[C_SMM_B_NORMAL];
  transposed->entries = tasks;
  normal->entries = tasks + transposed->count * TASK_BYTES;
  /* The second half's kernel is compiled first, so that a failure leaves C unchanged. */
  if (transposed->count && normal->count) TRY(c_smm_prepare(normal, C_ACC_SELECTED, NULL));
  TRY(c_acc_copy_to_device(tasks, pinned, bytes, stream));
  TRY(c_smm_multiply(transposed, stream));
  return normal->count ? c_smm_multiply(normal, stream) : C_ACC_SUCCESS;
}

/* Rounds up to a power of two, so that the pool soon has a buffer for every stack. Allocating fresh
 * pinned memory takes longer than multiplying a stack. */
static size_t buffer_size_for(size_t bytes) {
  size_t size = 4096;
  while (size < bytes) size *= 2;
  return size;
}

/* Only the host's stack has the shapes, and DBCSR overwrites it as soon as the call returns. */
static c_acc_status multiply_mixed(const c_smm_stack *stack, const int *rows, int max_edge,
                                   c_acc_stream stream) {
  if (stack->count <= 0) return c_smm_multiply(stack, stream);
  if (!rows) return FAIL(C_ACC_ERROR_ARGUMENT, "the host's stack is NULL, but the stack is mixed");
  const size_t bytes = (size_t)stack->count * TASK_BYTES;
  const size_t room = buffer_size_for(bytes);
  void *pinned = NULL, *tasks = NULL;
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_PINNED, room, stream, &pinned));
  c_acc_status status = c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, room, stream, &tasks);
  if (status == C_ACC_SUCCESS) {
    struct halves halves = {{*stack, *stack}};
    if (stack->layout == C_SMM_B_TRANSPOSED && stack->m <= max_edge)
      pack_all_transposed(rows, (int)stack->count, pinned, &halves);
    else
      pack_by_layout(rows, (int)stack->count, max_edge, pinned, &halves);
    status = multiply_halves(&halves, tasks, pinned, bytes, stream);
  }
  c_acc_memory_free(tasks, stream);
  c_acc_memory_free(pinned, stream);
  return status;
}

int libsmm_acc_process(const int *host_stack, const int *device_stack, int count, int type,
                       const void *a, const void *b, void *c, int m_max, int n_max, int k_max,
                       int max_edge, int is_uniform, void *stream, void *c_stream) {
  /* The additions to C are atomic, so they can all go on the stack's own stream. */
  (void)c_stream;
  c_smm_stack stack = {.size = sizeof stack,
                       .count = count,
                       .entries = device_stack,
                       .a = a,
                       .b = b,
                       .c = c,
                       .m = m_max,
                       .n = n_max,
                       .k = k_max,
                       .layout = layout_of(n_max, k_max, max_edge),
                       .format = is_uniform ? C_SMM_UNIFORM_32 : C_SMM_MIXED_32,
                       .index_base = 1};
  c_acc_status status = read_type(type, &stack.type);
  if (status == C_ACC_SUCCESS)
    status = is_uniform ? c_smm_multiply(&stack, stream)
                        : multiply_mixed(&stack, host_stack, max_edge, stream);
  return RESULT(status);
}

int libsmm_acc_transpose(const int *offsets, int first, int count, void *data, int type, int m,
                         int n, int max_edge, void *stream) {
  if (count == 0 || layout_of(n, m, max_edge) == C_SMM_B_NORMAL) return 0;
  c_smm_blocks blocks = {.size = sizeof blocks,
                         .count = count,
                         .data = data,
                         .offsets = offsets ? offsets + first : NULL,
                         .rows = m,
                         .columns = n};
  const c_acc_status status = read_type(type, &blocks.type);
  return RESULT(status == C_ACC_SUCCESS ? c_smm_transpose(&blocks, stream) : status);
}

int c_calculate_norms(const double *data, int count, const int *offsets, const int *lengths,
                      float *norms, void *stream) {
  const c_smm_blocks blocks = {.size = sizeof blocks,
                               .count = count,
                               .data = (void *)data,
                               .offsets = offsets,
                               .lengths = lengths};
  return RESULT(c_smm_norms(&blocks, C_SMM_FLOAT, norms, stream));
}
