#include "self_check.h"

#include "common/status.h"

#include <complex.h>
#include <stdlib.h>

/* The first product's columns are aligned for wide loads, and the second one's are not. */
enum { PRODUCTS = 2, ALIGNMENT = 4 };

/* The three arrays lie in one allocation, each with the same stride. */
struct trial {
  struct product product;
  size_t bytes;
  char *before, *after; /* on the host */
};

static struct trial lay_out(const struct product *kind, int m, int n, int k) {
  const int64_t edge = MAX(k, MAX(m, n)), leading = DIVIDE_UP(edge, ALIGNMENT) * ALIGNMENT;
  const int64_t stride = leading * edge + 1;
  struct trial trial = {.product = {kind->type, kind->transa, kind->transb, .count = PRODUCTS,
                                    .sizes = {m, n, k, leading, leading, leading},
                                    .strides = {stride, stride, stride}}};
  for (size_t part = 0; part < (size_t)type_parts(kind->type); ++part) {
    real_set(kind->type, &trial.product.alpha, part, part ? 1 : 2);
    real_set(kind->type, &trial.product.beta, part, part ? 2 : -1);
  }
  trial.bytes = 3 * (size_t)(PRODUCTS * (stride + 1) * type_bytes(kind->type));
  return trial;
}

/* The elements are integers, so all sums are exact in any order. Those of A have 13 bits, which is
 * more than TF32 keeps. */
static void write_input(const struct trial *trial) {
  const size_t reals = trial->bytes / (size_t)type_real_bytes(trial->product.type);
  uint32_t state = 1;
  for (size_t i = 0; i < reals; ++i) {
    state = state * 1664525 + 1013904223;
    const int value = i < reals / 3 ? (int)(state >> 18) - 8192 : (int)(state >> 30) - 2;
    real_set(trial->product.type, trial->before, i, value);
  }
}

static double complex element_at(c_smm_type type, const void *array, int64_t at) {
  if (type_parts(type) == 1) return real_at(type, array, (size_t)at);
  return real_at(type, array, 2 * (size_t)at) + I * real_at(type, array, 2 * (size_t)at + 1);
}

static double complex operand_at(c_smm_type type, c_smm_operation operation, const char *matrix,
                                 int64_t leading, int64_t row, int64_t column) {
  if (operation == C_SMM_OP_N) return element_at(type, matrix, row + column * leading);
  const double complex value = element_at(type, matrix, column + row * leading);
  return operation == C_SMM_OP_C ? conj(value) : value;
}

/* With A, B and C one third of the allocation apart, and the product `start` bytes into each. */
static bool is_right(const struct trial *trial, size_t start) {
  const struct product *product = &trial->product;
  const c_smm_type type = product->type;
  const gemm_sizes sizes = product->sizes;
  const char *a = trial->before + start, *b = a + trial->bytes / 3, *c = b + trial->bytes / 3;
  const char *found = trial->after + (c - trial->before);
  for (int64_t at = 0; at < sizes.ldc * sizes.n; ++at) {
    const int64_t i = at % sizes.ldc, j = at / sizes.ldc;
    double complex wanted = element_at(type, c, at), sum = 0;
    for (int64_t l = 0; l < sizes.k && i < sizes.m; ++l)
      sum += operand_at(type, product->transa, a, sizes.lda, i, l) *
             operand_at(type, product->transb, b, sizes.ldb, l, j);
    if (i < sizes.m)
      wanted =
          element_at(type, &product->alpha, 0) * sum + element_at(type, &product->beta, 0) * wanted;
    if (element_at(type, found, at) != wanted) return false;
  }
  return true;
}

static c_acc_status compare(const struct call *call, struct trial *trial, char *on_device,
                            multiplier *multiply, void *context) {
  struct product *product = &trial->product;
  product->a = on_device;
  product->b = on_device + trial->bytes / 3;
  product->c = on_device + 2 * trial->bytes / 3;
  write_input(trial);
  TRY(c_acc_copy_to_device(on_device, trial->before, trial->bytes, call->stream));
  TRY(multiply(call, product, context));
  TRY(c_acc_copy_to_host(trial->after, on_device, trial->bytes, call->stream));
  for (int64_t i = 0; i < PRODUCTS; ++i)
    if (!is_right(trial, (size_t)(i * product->strides.c * type_bytes(product->type))))
      return FAIL(C_ACC_ERROR_UNSUPPORTED, "its result differs from a plain loop's");
  return C_ACC_SUCCESS;
}

c_acc_status dense_self_check(const struct call *call, const struct product *kind, int m, int n,
                              int k, multiplier *multiply, void *context) {
  struct trial trial = lay_out(kind, m, n, k);
  trial.before = malloc(2 * trial.bytes);
  if (!trial.before) return FAIL_NO_HOST_MEMORY();
  trial.after = trial.before + trial.bytes;
  struct call own = {NULL, call->device, call->target};
  void *on_device = NULL;
  c_acc_status status = c_acc_stream_create(own.device, 0, &own.stream);
  if (status == C_ACC_SUCCESS)
    status = c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, trial.bytes, own.stream, &on_device);
  if (status == C_ACC_SUCCESS) status = compare(&own, &trial, on_device, multiply, context);
  c_acc_memory_free(on_device, own.stream);
  c_acc_stream_destroy(own.stream);
  free(trial.before);
  return status;
}
