/* cuBLAS and rocBLAS. Their calls differ only in name, and in the numbers of the operations. A new
 * handle of either takes alpha and beta from the host, and uses no narrower type. */
#include "common/large_stack.h"
#include "common/status.h"
#include "library.h"
#include "smm/base/scratch.h"
#include "smm/dense/host/host.h"
#include "vendor.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

/* What NVIDIA advises for an H100. Each call brings its own, in its stream's order, since neither
 * library's own workspace is safe and repeatable on several streams. */
enum { WORKSPACE_BYTES = 32 << 20, WORKSPACE_ALIGNMENT = 256 };

struct dialect {
  const char *name, *neighbour, *libraries[5];
  const char *create, *destroy, *set_stream, *set_workspace, *status_text;
  const char *gemm[TYPE_COUNT], *gemm_batched[TYPE_COUNT];
  int first_operation; /* the others follow in the order of c_smm_operation */
};

static const struct dialect cublas = {
    "cuBLAS",
    "libnvrtc.so",
    {"libcublas.so.13", "libcublas.so.12"},
    "cublasCreate_v2",
    "cublasDestroy_v2",
    "cublasSetStream_v2",
    "cublasSetWorkspace_v2",
    "cublasGetStatusString",
    {"cublasDgemm_v2", "cublasSgemm_v2", "cublasZgemm_v2", "cublasCgemm_v2"},
    {"cublasDgemmStridedBatched", "cublasSgemmStridedBatched", "cublasZgemmStridedBatched",
     "cublasCgemmStridedBatched"},
    0};

static const struct dialect rocblas = {
    "rocBLAS",
    "libamdhip64.so",
    {"librocblas.so.5", "librocblas.so.4", "librocblas.so.3", "librocblas.so.0"},
    "rocblas_create_handle",
    "rocblas_destroy_handle",
    "rocblas_set_stream",
    "rocblas_set_workspace",
    "rocblas_status_to_string",
    {"rocblas_dgemm", "rocblas_sgemm", "rocblas_zgemm", "rocblas_cgemm"},
    {"rocblas_dgemm_strided_batched", "rocblas_sgemm_strided_batched",
     "rocblas_zgemm_strided_batched", "rocblas_cgemm_strided_batched"},
    111};

/* All functions return 0 for success. */
struct gpu_blas {
  struct blas base;
  const struct dialect *dialect;
  int device;
  void *context;        /* CUDA's */
  pthread_mutex_t lock; /* of the handle, which stores a stream and a workspace */
  void *handle;

  int (*push_context)(void *context), (*pop_context)(void **context); /* with cuBLAS */
  int (*get_device)(int *device), (*set_device)(int device);          /* with rocBLAS */
  int (*create)(void **handle), (*destroy)(void *handle);
  int (*set_stream)(void *handle, void *stream);
  int (*set_workspace)(void *handle, void *memory, size_t bytes);
  const char *(*status_text)(int status);
  int (*gemm[TYPE_COUNT])(void *handle, int transa, int transb, int m, int n, int k,
                          const void *alpha, const void *a, int lda, const void *b, int ldb,
                          const void *beta, void *c, int ldc);
  int (*gemm_batched[TYPE_COUNT])(void *handle, int transa, int transb, int m, int n, int k,
                                  const void *alpha, const void *a, int lda, long long stride_a,
                                  const void *b, int ldb, long long stride_b, const void *beta,
                                  void *c, int ldc, long long stride_c, int count);
};

/* Some calls into the library, which run_locked makes on the right device and a large stack. */
struct job {
  struct gpu_blas *blas;
  int (*work)(const struct job *job);
  const struct product *product;
  void *stream, *workspace;
  bool has_run;
  int result;
};

/* The libraries work on the thread's current device, which is left as it was found. */
static void run_on_device(void *opaque) {
  struct job *job = opaque;
  const struct gpu_blas *blas = job->blas;
  int callers_device = 0;
  if (blas->push_context ? blas->push_context(blas->context)
                         : blas->get_device(&callers_device) || blas->set_device(blas->device))
    return;
  job->has_run = true;
  job->result = job->work(job);
  if (blas->push_context)
    blas->pop_context(&(void *){NULL});
  else
    blas->set_device(callers_device);
}

static c_acc_status run_locked(struct job job, c_acc_status failure) {
  struct gpu_blas *blas = job.blas;
  pthread_mutex_lock(&blas->lock);
  const bool had_stack = large_stack_run(BLAS_STACK_BYTES, run_on_device, &job);
  pthread_mutex_unlock(&blas->lock);
  if (!had_stack) return FAIL_NO_HOST_MEMORY();
  if (!job.has_run)
    return FAIL(failure, "device %d cannot be made current for %s", blas->device, blas->base.name);
  if (!job.result) return C_ACC_SUCCESS;
  return FAIL(failure, "%s: %s", blas->base.name, blas->status_text(job.result));
}

static int call_gemm(const struct gpu_blas *blas, const struct product *product) {
  const int transa = blas->dialect->first_operation + (int)product->transa,
            transb = blas->dialect->first_operation + (int)product->transb;
  const gemm_sizes sizes = product->sizes;
  const int m = (int)sizes.m, n = (int)sizes.n, k = (int)sizes.k;
  if (product->count == 1)
    return blas->gemm[product->type](blas->handle, transa, transb, m, n, k, &product->alpha,
                                     product->a, (int)sizes.lda, product->b, (int)sizes.ldb,
                                     &product->beta, product->c, (int)sizes.ldc);
  return blas->gemm_batched[product->type](
      blas->handle, transa, transb, m, n, k, &product->alpha, product->a, (int)sizes.lda,
      product->strides.a, product->b, (int)sizes.ldb, product->strides.b, &product->beta,
      product->c, (int)sizes.ldc, product->strides.c, (int)product->count);
}

/* Setting cuBLAS's stream resets its workspace, so the stream comes first. The handle does not keep
 * the stream, which the client may destroy. */
static int enqueue(const struct job *job) {
  const struct gpu_blas *blas = job->blas;
  int result = blas->set_stream(blas->handle, job->stream);
  if (!result) result = blas->set_workspace(blas->handle, job->workspace, WORKSPACE_BYTES);
  if (!result) result = call_gemm(blas, job->product);
  blas->set_stream(blas->handle, NULL);
  return result;
}

static c_acc_status multiply(const struct call *call, const struct product *product, void *blas) {
  struct job job = {blas, enqueue, .product = product};
  struct scratch scratch;
  TRY(c_acc_stream_native(call->stream, &job.stream));
  TRY(scratch_take(call, WORKSPACE_BYTES + WORKSPACE_ALIGNMENT, &scratch));
  job.workspace = (char *)scratch.memory + -(uintptr_t)scratch.memory % WORKSPACE_ALIGNMENT;
  return scratch_return(call, &scratch, run_locked(job, C_ACC_ERROR_BACKEND));
}

static int create_handle(const struct job *job) { return job->blas->create(&job->blas->handle); }

static int destroy_handle(const struct job *job) { return job->blas->destroy(job->blas->handle); }

static c_acc_status destroy(struct blas *base) {
  struct gpu_blas *blas = (struct gpu_blas *)base;
  const c_acc_status waited = c_acc_device_synchronize(blas->device);
  const c_acc_status status =
      run_locked((struct job){blas, .work = destroy_handle}, C_ACC_ERROR_BACKEND);
  free(blas);
  return status == C_ACC_SUCCESS ? waited : status;
}

/* `found` has the functions that choose the device. */
static c_acc_status start(const struct call *call, void *library, struct gpu_blas *found,
                          struct blas **blas) {
  const struct dialect *dialect = found->dialect;
  TRY(library_function(library, dialect->create, &found->create));
  TRY(library_function(library, dialect->destroy, &found->destroy));
  TRY(library_function(library, dialect->set_stream, &found->set_stream));
  TRY(library_function(library, dialect->set_workspace, &found->set_workspace));
  TRY(library_function(library, dialect->status_text, &found->status_text));
  for (int type = 0; type < TYPE_COUNT; ++type) {
    TRY(library_function(library, dialect->gemm[type], &found->gemm[type]));
    TRY(library_function(library, dialect->gemm_batched[type], &found->gemm_batched[type]));
  }
  struct gpu_blas *kept = malloc(sizeof *kept);
  if (!kept) return FAIL_NO_HOST_MEMORY();
  *kept = *found;
  kept->base = (struct blas){dialect->name, multiply, destroy};
  kept->device = call->device;
  pthread_mutex_init(&kept->lock, NULL);
  const c_acc_status status =
      run_locked((struct job){kept, .work = create_handle}, C_ACC_ERROR_UNAVAILABLE);
  if (status == C_ACC_SUCCESS)
    *blas = &kept->base;
  else
    free(kept);
  return status;
}

c_acc_status cublas_open(const struct call *call, struct blas **blas) {
  struct gpu_blas found = {.dialect = &cublas};
  void *library = NULL;
  TRY(c_acc_device_native(call->device, &found.context));
  if (!found.context) return FAIL(C_ACC_ERROR_UNAVAILABLE, "the backend has no CUDA context");
  TRY(library_open(cublas.libraries, cublas.neighbour, &library));
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!driver) return FAIL(C_ACC_ERROR_UNAVAILABLE, "the backend has not loaded CUDA's driver");
  TRY(library_function(driver, "cuCtxPushCurrent_v2", &found.push_context));
  TRY(library_function(driver, "cuCtxPopCurrent_v2", &found.pop_context));
  return start(call, library, &found, blas);
}

/* rocBLAS links HIP's runtime, so that one's functions are found through it. */
c_acc_status rocblas_open(const struct call *call, struct blas **blas) {
  struct gpu_blas found = {.dialect = &rocblas};
  void *library = NULL;
  TRY(library_open(rocblas.libraries, rocblas.neighbour, &library));
  TRY(library_function(library, "hipGetDevice", &found.get_device));
  TRY(library_function(library, "hipSetDevice", &found.set_device));
  return start(call, library, &found, blas);
}
