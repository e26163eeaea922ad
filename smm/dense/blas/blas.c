#include "blas.h"

#include "common/large_stack.h"
#include "common/status.h"
#include "smm/base/kept.h"
#include "smm/base/settings.h"
#include "smm/dense/host/host.h"
#include "vendor.h"

typedef c_acc_status opener(const struct call *call, struct blas **blas);

/* OpenCL's memory is of no use to either library. */
static opener *opener_for(const struct target *target) {
  if (target->language == C_ACC_LANGUAGE_HOST) return host_blas_open;
  if (target->language == C_ACC_LANGUAGE_OPENCL) return NULL;
  if (target->is_amd) return rocblas_open;
  return settings.cublas_is_inexact ? NULL : cublas_open;
}

struct opening {
  const struct call *call;
  struct blas *blas;
  c_acc_status status;
};

static void open_library(void *opaque) {
  struct opening *opening = opaque;
  opening->status = opener_for(&opening->call->target)(opening->call, &opening->blas);
}

/* A library that cannot be used is an error only if the user has named it. */
static c_acc_status make_blas(const struct call *call, const void *request, void **blas) {
  (void)request;
  struct opening opening = {.call = call};
  if (!large_stack_run(BLAS_STACK_BYTES, open_library, &opening)) return FAIL_NO_HOST_MEMORY();
  *blas = opening.blas;
  if (opening.status != C_ACC_ERROR_UNAVAILABLE) return opening.status;
  if (*settings.blas_path) return named("C_SMM_BLAS", opening.status);
  c_acc_log(1, "dense products use no BLAS: %s", c_acc_error_message());
  return C_ACC_SUCCESS;
}

static c_acc_status destroy_blas(void *blas) { return ((struct blas *)blas)->destroy(blas); }

/* The device's library if it gets products of that type right, and else NULL. */
static c_acc_status make_trusted(const struct call *call, const void *kind, void **trusted) {
  static const struct keeper libraries = {make_blas, destroy_blas};
  void *found = NULL;
  TRY(kept_get(&libraries, call, 0, NULL, &found));
  struct blas *blas = found;
  if (!blas) return C_ACC_SUCCESS;
  const char *type = type_name(((const struct product *)kind)->type);
  const c_acc_status status = dense_self_check(call, kind, 72, 56, 64, blas->multiply, blas);
  if (status == C_ACC_ERROR_UNSUPPORTED) {
    c_acc_log(1, "dense %s products do not use %s: %s", type, blas->name, c_acc_error_message());
    return C_ACC_SUCCESS;
  }
  TRY(status);
  c_acc_log(1, "large dense %s products use %s", type, blas->name);
  *trusted = blas;
  return C_ACC_SUCCESS;
}

static double cube(double edge) { return edge * edge * edge; }

/* A library spreads one large product over the device better than our kernels do. Ours start
 * sooner, and run many products side by side, as a GPU's library does only for a batch. */
static bool is_worth_it(const struct call *call, const struct product *batch, bool is_member) {
  const gemm_sizes sizes = batch->sizes;
  const double each = gemm_work(sizes);
  if ((sizes.m | sizes.n | sizes.k | sizes.lda | sizes.ldb | sizes.ldc | batch->count) > INT32_MAX)
    return false;
  if (call_is_on_host(call)) return each >= cube(is_member || batch->count > 1 ? 1024 : 256);
  if (is_member) return each >= cube(1536);
  return each >= cube(40) && each * (double)batch->count >= cube(256);
}

c_acc_status blas_offer(const struct call *call, const struct product *batch, bool is_member,
                        bool *is_done) {
  static const struct keeper trusted = {make_trusted, NULL};
  *is_done = false;
  if (!settings.uses_blas || !is_worth_it(call, batch, is_member) || !opener_for(&call->target))
    return C_ACC_SUCCESS;
  /* A graph cannot record what is put on the vendor's stream. */
  int is_recording = 0;
  if (!call_is_on_host(call)) TRY(c_acc_stream_is_recording(call->stream, &is_recording));
  void *blas = NULL;
  if (!is_recording) TRY(kept_get(&trusted, call, (int)batch->type, batch, &blas));
  *is_done = blas;
  return blas ? ((struct blas *)blas)->multiply(call, batch, blas) : C_ACC_SUCCESS;
}
