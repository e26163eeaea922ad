/* c_bsm_multiply_vectors: the checks of its arguments, and the way of its vectors to the device. */
#include "arguments.h"
#include "bsm/algebra/numbers.h"

#include <inttypes.h>

/* x or y. */
struct vectors {
  const char *name;
  const void *values;
  int64_t count, length, stride;
  size_t element_bytes;
  bool is_on_device; /* and so out of the host's reach */
};

/* From the first element to the last. */
static size_t span_of(const struct vectors *vectors) {
  if (!vectors->count || !vectors->length) return 0;
  return (size_t)((vectors->count - 1) * vectors->stride + vectors->length) *
         vectors->element_bytes;
}

/* Also replaces a stride of 0. */
static c_acc_status check_vectors(const struct call *call, c_bsm_memory memory,
                                  struct vectors *vectors) {
  if (!vectors->stride) vectors->stride = vectors->length;
  if (vectors->stride < vectors->length)
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "%s_stride is %" PRId64 ", but a vector has %" PRId64 " elements", vectors->name,
                vectors->stride, vectors->length);
  if (vectors->count > PTRDIFF_MAX / (int64_t)vectors->element_bytes / MAX(1, vectors->stride))
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s cannot hold %" PRId64 " vectors with the stride %" PRId64,
                vectors->name, vectors->count, vectors->stride);
  if (!span_of(vectors)) return C_ACC_SUCCESS;
  TRY(check_not_null(vectors->name, vectors->values));
  if (memory != C_BSM_DEVICE) return C_ACC_SUCCESS;
  return input_check_array(vectors->name, vectors->values, call->device, vectors->element_bytes,
                           span_of(vectors), NULL);
}

static uintptr_t start_of(const struct vectors *vectors, int64_t index) {
  return (uintptr_t)vectors->values + (size_t)(index * vectors->stride) * vectors->element_bytes;
}

/* The vectors of one may lie in the gaps between those of the other. */
static bool overlap(const struct vectors *x, const struct vectors *y) {
  for (int64_t i = 0, j = 0; i < x->count && j < y->count;) {
    if (start_of(x, i) + (size_t)x->length * x->element_bytes <= start_of(y, j))
      ++i;
    else if (start_of(y, j) + (size_t)y->length * y->element_bytes <= start_of(x, i))
      ++j;
    else
      return true;
  }
  return false;
}

static void copy_vectors(const struct vectors *vectors, void *to, int64_t to_stride,
                         const void *from, int64_t from_stride) {
  const int64_t bytes = (int64_t)vectors->element_bytes;
  for (int64_t i = 0; i < vectors->count && vectors->length; ++i)
    memcpy((char *)to + i * to_stride * bytes, (const char *)from + i * from_stride * bytes,
           (size_t)(vectors->length * bytes));
}

static c_acc_section section_of(const struct vectors *vectors) {
  const int64_t bytes = (int64_t)vectors->element_bytes;
  return (c_acc_section){.size = sizeof(c_acc_section),
                         .element_bytes = vectors->element_bytes,
                         .rank = 2,
                         .counts = {(size_t)vectors->length, (size_t)vectors->count},
                         .strides = {bytes, vectors->stride * bytes}};
}

static size_t packed_bytes(const struct vectors *vectors) {
  return (size_t)(vectors->count * vectors->length) * vectors->element_bytes;
}

/* Makes room on the device for the vectors without their gaps, and fills it if it is read. */
static c_acc_status bring(struct call *call, const struct vectors *vectors, bool is_read,
                          void **on_device) {
  const size_t bytes = packed_bytes(vectors);
  const c_acc_section section = section_of(vectors);
  void *pinned = NULL;
  TRY(call_allocate(call, C_ACC_MEMORY_DEVICE, bytes, on_device));
  if (!is_read) return C_ACC_SUCCESS;
  if (vectors->is_on_device)
    return c_acc_copy_on_device_strided(*on_device, NULL, vectors->values, &section, call->stream);
  TRY(call_allocate(call, C_ACC_MEMORY_PINNED, bytes, &pinned));
  copy_vectors(vectors, pinned, vectors->length, vectors->values, vectors->stride);
  return c_acc_copy_to_device(*on_device, pinned, bytes, call->stream);
}

/* The result passes through host memory, where the ranks sum their parts of it. */
static c_acc_status multiply_via_host(struct runner *runner, struct vector_product product,
                                      const struct vectors *x, const struct vectors *y) {
  struct call *call = &runner->call;
  const c_smm_type type = runner->type;
  const c_acc_section section = section_of(y);
  void *theirs = product.y;
  const void *result = NULL;
  if (call_rank(call) != 0) product.beta = (union scalar){0};
  if (!x->is_on_device && !call_is_on_host(call)) {
    TRY(bring(call, x, !scalar_equals(type, &product.alpha, 0), (void **)&product.x));
    product.x_stride = x->length;
  }
  TRY(bring(call, y, !scalar_equals(type, &product.beta, 0), &product.y));
  product.y_stride = y->length;
  TRY(multiply_vectors(runner, &product));
  TRY(runner_read(runner, product.y, packed_bytes(y), &result));
  TRY(collective_reduce(call, (void *)result, y->count * y->length * type_parts(type),
                        type_is_single(type) ? C_BSM_SUM_FLOAT : C_BSM_SUM_DOUBLE));
  if (y->is_on_device)
    return c_acc_copy_to_device_strided(theirs, &section, result, NULL, call->stream);
  copy_vectors(y, theirs, y->stride, result, y->length);
  return C_ACC_SUCCESS;
}

static c_acc_status multiply(struct runner *runner, const c_bsm_vector_product *theirs) {
  c_bsm_vector_product given;
  struct matrix *a = NULL;
  TRY(input_read_struct("product", theirs, &given, sizeof given));
  TRY(matrix_get(&runner->call, "product->a", given.a, ACCESS_READ, &a));
  TRY(input_check_range("product->operation", (int)given.operation, C_BSM_CONJUGATE_TRANSPOSE));
  TRY(input_check_range("product->memory", (int)given.memory, C_BSM_PINNED));
  TRY(input_check_range("product->count", given.count, INT64_MAX));
  const bool is_transposed = given.operation != C_BSM_NONE;
  const int64_t height = is_transposed ? a->columns.total : a->rows.total;
  const int64_t width = is_transposed ? a->rows.total : a->columns.total;
  const size_t bytes = (size_t)type_bytes(a->type);
  const bool is_on_device = given.memory == C_BSM_DEVICE && !call_is_on_host(&runner->call);
  struct vectors x = {"product->x",   given.x, given.count, width,
                      given.x_stride, bytes,   is_on_device};
  struct vectors y = {"product->y",   given.y, given.count, height,
                      given.y_stride, bytes,   is_on_device};
  TRY(check_vectors(&runner->call, given.memory, &x));
  TRY(check_vectors(&runner->call, given.memory, &y));
  if (!span_of(&y)) return C_ACC_SUCCESS;
  if (width && overlap(&x, &y)) return FAIL(C_ACC_ERROR_ARGUMENT, "product->y overlaps product->x");

  const struct vector_product product = {.a = a,
                                         .operation = given.operation,
                                         .alpha = factor_of(a->type, given.alpha, 1),
                                         .beta = factor_of(a->type, given.beta, 0),
                                         .count = given.count,
                                         .x_stride = x.stride,
                                         .y_stride = y.stride,
                                         .x = given.x,
                                         .y = given.y};
  TRY(runner_start(runner, a->type, (pass_over(a) + (double)height) * (double)given.count));
  SIGN(&runner->call, product.operation);
  SIGN(&runner->call, product.alpha);
  SIGN(&runner->call, product.beta);
  if (!a->distribution && (is_on_device || call_is_on_host(&runner->call)))
    return multiply_vectors(runner, &product);
  return multiply_via_host(runner, product, &x, &y);
}

c_acc_status c_bsm_multiply_vectors(const c_bsm_vector_product *product, c_acc_stream stream) {
  c_bsm_vector_product given;
  PEEK(product, given);
  RETURN_WITH_RUNNER(stream, ranks_of(given.a), multiply, product);
}
