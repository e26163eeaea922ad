/* The public calls for dense products, and the choice of who computes them. */
#include "arguments.h"
#include "blas/blas.h"
#include "common/input.h"
#include "common/status.h"
#include "host/host.h"
#include "launch.h"
#include "smm/base/lifecycle.h"
#include "smm/base/profiled.h"

#include <stdlib.h>

static c_acc_status multiply_ourselves(const struct call *call, const struct product *product) {
  return call_is_on_host(call) ? host_product(call, product, NULL) : launch_product(call, product);
}

static c_acc_status multiply_batch(const struct call *call, const struct product *batch) {
  bool is_done = !batch->count;
  if (!is_done) TRY(blas_offer(call, batch, false, &is_done));
  return is_done ? C_ACC_SUCCESS : multiply_ourselves(call, batch);
}

/* The vendor takes the members that fill the device by themselves, and the rest run together. */
static c_acc_status multiply_group(const struct call *call, struct product *group) {
  int64_t left = 0;
  for (int64_t i = 0; i < group->count; ++i) {
    const gemm_member member = group->members[i];
    const struct product alone = product_alone(group, member.sizes, member.offsets);
    if (group->count == 1) return multiply_batch(call, &alone);
    bool is_done = false;
    TRY(blas_offer(call, &alone, true, &is_done));
    if (!is_done) group->members[left++] = member;
  }
  group->count = left;
  return left ? multiply_ourselves(call, group) : C_ACC_SUCCESS;
}

static c_acc_status run_batch(const c_smm_batch *theirs, c_acc_stream stream) {
  c_smm_batch given;
  struct call call;
  struct product batch;
  TRY(lifecycle_check());
  TRY(input_read_struct("batch", theirs, &given, sizeof given));
  TRY(call_begin(stream, given.type, &call));
  TRY(batch_read(&call, &given, &batch));
  return multiply_batch(&call, &batch);
}

static c_acc_status run_group(const c_smm_group *theirs, c_acc_stream stream) {
  c_smm_group given;
  struct call call;
  struct product group;
  TRY(lifecycle_check());
  TRY(input_read_struct("group", theirs, &given, sizeof given));
  TRY(call_begin(stream, given.type, &call));
  c_acc_status status = group_read(&call, &given, &group);
  if (status == C_ACC_SUCCESS) status = multiply_group(&call, &group);
  free(group.members);
  return status;
}

c_acc_status c_smm_gemm(c_smm_type type, c_smm_operation transa, c_smm_operation transb, int64_t m,
                        int64_t n, int64_t k, const void *alpha, const void *a, int64_t lda,
                        const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc,
                        c_acc_stream stream) {
  const c_smm_batch batch = {
      sizeof batch,   type,         transa, transb, .count = 1, .m = m,     .n = n,     .k = k,
      .alpha = alpha, .beta = beta, .a = a, .b = b, .c = c,     .lda = lda, .ldb = ldb, .ldc = ldc};
  return PROFILED(run_batch(&batch, stream));
}

c_acc_status c_smm_gemm_batched(const c_smm_batch *batch, c_acc_stream stream) {
  return PROFILED(run_batch(batch, stream));
}

c_acc_status c_smm_gemm_grouped(const c_smm_group *group, c_acc_stream stream) {
  return PROFILED(run_group(group, stream));
}
