#include "arguments.h"

#include "common/input.h"
#include "common/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* No array has more elements. Two such counts of the largest type add up to a valid size. */
#define MOST_ELEMENTS (PTRDIFF_MAX / 64)

static c_acc_status read_factors(c_smm_type type, c_smm_operation transa, c_smm_operation transb,
                                 const void *alpha, const void *beta, struct product *product) {
  const c_smm_operation last = type_parts(type) == 2 ? C_SMM_OP_C : C_SMM_OP_T;
  *product =
      (struct product){type, MIN(transa, last), MIN(transb, last), .alpha = scalar_one(type)};
  if (alpha) memcpy(&product->alpha, alpha, (size_t)type_bytes(type));
  if (beta) memcpy(&product->beta, beta, (size_t)type_bytes(type));
  TRY(input_check_range("transa", (int)transa, C_SMM_OP_C));
  return input_check_range("transb", (int)transb, C_SMM_OP_C);
}

/* Sets *span to the elements from a matrix's first to its last. */
static c_acc_status check_matrix(const char *name, int64_t leading, int64_t rows, int64_t columns,
                                 bool is_transposed, int64_t *span) {
  const int64_t stored_rows = is_transposed ? columns : rows,
                stored_columns = is_transposed ? rows : columns;
  *span = 0;
  if (!rows || !columns) return C_ACC_SUCCESS;
  if (leading < stored_rows)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is %" PRId64 ", but the matrix has %" PRId64 " rows",
                name, leading, stored_rows);
  if (leading > MOST_ELEMENTS / stored_columns)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is %" PRId64 ", too much for %" PRId64 " columns", name,
                leading, stored_columns);
  *span = (stored_columns - 1) * leading + stored_rows;
  return C_ACC_SUCCESS;
}

/* Sets the span of each matrix that the product touches, and all to zero if it changes nothing. */
static c_acc_status read_sizes(const struct product *product, gemm_sizes *sizes,
                               gemm_offsets *spans) {
  TRY(input_check_range("m", sizes->m, MOST_ELEMENTS));
  TRY(input_check_range("n", sizes->n, MOST_ELEMENTS));
  TRY(input_check_range("k", sizes->k, MOST_ELEMENTS));
  TRY(check_matrix("lda", sizes->lda, sizes->m, sizes->k, product->transa, &spans->a));
  TRY(check_matrix("ldb", sizes->ldb, sizes->k, sizes->n, product->transb, &spans->b));
  TRY(check_matrix("ldc", sizes->ldc, sizes->m, sizes->n, false, &spans->c));
  if (!spans->c || scalar_equals(product->type, &product->alpha, 0)) sizes->k = 0;
  if (sizes->k) return C_ACC_SUCCESS;
  sizes->lda = sizes->ldb = spans->a = spans->b = 0;
  if (scalar_equals(product->type, &product->beta, 1)) spans->c = 0;
  return C_ACC_SUCCESS;
}

/* `ends` has the elements that the products reach in each array, and `written` those of all C. */
static c_acc_status read_arrays(const struct call *call, const void *a, const void *b, void *c,
                                gemm_offsets ends, double written, struct product *product) {
  const size_t element = (size_t)type_bytes(product->type);
  if (written > (double)ends.c)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the results overlap: %.0f elements go to %" PRId64 " of c",
                written, ends.c);
  TRY(input_check_array("c", c, call->device, element, element * (size_t)ends.c, NULL));
  product->c = c;
  if (!ends.a) return C_ACC_SUCCESS;
  product->a = a;
  product->b = b;
  TRY(input_check_array("a", a, call->device, element, element * (size_t)ends.a, NULL));
  return input_check_array("b", b, call->device, element, element * (size_t)ends.b, NULL);
}

/* Makes a matrix's span that of the whole batch. */
static c_acc_status read_stride(const char *name, int64_t given, int64_t count, int64_t *stride,
                                int64_t *span) {
  if (count == 1 || !*span) return C_ACC_SUCCESS;
  TRY(input_check_range(name, given, MOST_ELEMENTS / count));
  *stride = given;
  *span += (count - 1) * given;
  return C_ACC_SUCCESS;
}

c_acc_status batch_read(const struct call *call, const c_smm_batch *batch,
                        struct product *product) {
  TRY(read_factors(batch->type, batch->transa, batch->transb, batch->alpha, batch->beta, product));
  TRY(input_check_range("count", batch->count, MOST_ELEMENTS));
  product->sizes = (gemm_sizes){batch->m, batch->n, batch->k, batch->lda, batch->ldb, batch->ldc};
  gemm_offsets ends = {0};
  TRY(read_sizes(product, &product->sizes, &ends));
  if (!batch->count || !ends.c) return C_ACC_SUCCESS;
  product->count = batch->count;
  TRY(read_stride("stride_a", batch->stride_a, batch->count, &product->strides.a, &ends.a));
  TRY(read_stride("stride_b", batch->stride_b, batch->count, &product->strides.b, &ends.b));
  TRY(read_stride("stride_c", batch->stride_c, batch->count, &product->strides.c, &ends.c));
  TRY(read_arrays(call, batch->a, batch->b, batch->c, ends,
                  (double)batch->count * (double)batch->m * (double)batch->n, product));
  if (product->c != product->a && product->c != product->b) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "c is also %s, but a product cannot overwrite its factors",
              product->c == product->a ? "a" : "b");
}

/* Moves *end behind the matrix. */
static c_acc_status read_offset(const char *name, int64_t given, int64_t base, int64_t span,
                                int64_t *offset, int64_t *end) {
  if (!span) return C_ACC_SUCCESS;
  if (given < base || given > MOST_ELEMENTS)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is %" PRId64 "; use %" PRId64 " to %td", name, given,
                base, MOST_ELEMENTS);
  *offset = given - base;
  *end = MAX(*end, *offset + span);
  return C_ACC_SUCCESS;
}

static c_acc_status add_member(const c_smm_member *given, int64_t base, struct product *product,
                               gemm_offsets *ends, double *written) {
  gemm_member member = {
      .sizes = {given->m, given->n, given->k, given->lda, given->ldb, given->ldc}};
  gemm_offsets spans = {0};
  TRY(read_sizes(product, &member.sizes, &spans));
  if (!spans.c) return C_ACC_SUCCESS;
  TRY(read_offset("a", given->a, base, spans.a, &member.offsets.a, &ends->a));
  TRY(read_offset("b", given->b, base, spans.b, &member.offsets.b, &ends->b));
  TRY(read_offset("c", given->c, base, spans.c, &member.offsets.c, &ends->c));
  *written += (double)given->m * (double)given->n;
  product->members[product->count++] = member;
  return C_ACC_SUCCESS;
}

c_acc_status group_read(const struct call *call, const c_smm_group *group,
                        struct product *product) {
  TRY(read_factors(group->type, group->transa, group->transb, group->alpha, group->beta, product));
  TRY(input_check_range("count", group->count, INT32_MAX));
  TRY(input_check_range("index_base", group->index_base, 1));
  if (!group->count) return C_ACC_SUCCESS;
  if (!group->members) return FAIL(C_ACC_ERROR_ARGUMENT, "members is NULL");
  product->members = malloc((size_t)group->count * sizeof *product->members);
  if (!product->members) return FAIL_NO_HOST_MEMORY();
  gemm_offsets ends = {0};
  double written = 0;
  for (int64_t i = 0; i < group->count; ++i) {
    const c_acc_status status =
        add_member(&group->members[i], group->index_base, product, &ends, &written);
    if (status != C_ACC_SUCCESS)
      return FAIL(status, "member %" PRId64 ": %s", i + group->index_base, c_acc_error_message());
  }
  if (!product->count) return C_ACC_SUCCESS;
  return read_arrays(call, group->a, group->b, group->c, ends, written, product);
}
