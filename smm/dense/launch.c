#include "launch.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "self_check.h"
#include "smm/base/kept.h"
#include "smm/base/scratch.h"
#include "table.h"
#include "tiling.h"

struct job {
  const struct product *product;
  struct tiling tiling;
  void *kernel;
};

static c_acc_status launch_tiles(const struct call *call, const struct job *job,
                                 const struct product *product, struct table table,
                                 const void *table_on_device, int slices) {
  const size_t element = (size_t)type_bytes(product->type);
  const c_acc_argument arguments[] = {{product->a, 0},
                                      {product->b, 0},
                                      {product->c, 0},
                                      {table_on_device, 0},
                                      {&product->alpha, element},
                                      {&product->beta, element},
                                      {&product->sizes, sizeof product->sizes},
                                      {&table.launch, sizeof table.launch}};
  const int64_t most = MAX_LAUNCHED_THREADS / job->tiling.threads;
  for (; table.launch.first_tile < table.tiles; table.launch.first_tile += most) {
    const c_acc_grid grid = {
        {(uint32_t)MIN(most, table.tiles - table.launch.first_tile), (uint32_t)slices},
        {(uint32_t)job->tiling.threads}};
    TRY(c_acc_kernel_launch(job->kernel, &grid, arguments, COUNT_OF(arguments), call->stream));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status launch_batch(const struct call *call, const struct product *product,
                                 void *opaque) {
  const struct job *job = opaque;
  struct table table;
  TRY(table_make(call, product, job->tiling.m, job->tiling.n, &table));
  return launch_tiles(call, job, product, table, NULL, 1);
}

static c_acc_status upload_and_launch(const struct call *call, const struct job *job,
                                      const struct table *table) {
  struct scratch scratch;
  TRY(scratch_take(call, table->bytes, &scratch));
  c_acc_status status =
      c_acc_copy_to_device(scratch.memory, table->members, table->bytes, call->stream);
  if (status == C_ACC_SUCCESS)
    status = launch_tiles(call, job, job->product, *table, scratch.memory, 1);
  return scratch_return(call, &scratch, status);
}

static c_acc_status launch_group(const struct call *call, const struct job *job) {
  struct table table;
  TRY(table_make(call, job->product, job->tiling.m, job->tiling.n, &table));
  return table_free(call, &table, upload_and_launch(call, job, &table));
}

static c_acc_status make_joiner(const struct call *call, const void *type, void **kernel) {
  c_acc_kernel_source source;
  TRY(slices_source(*(const c_smm_type *)type, &call->target, &source));
  return kept_kernel_make(call, &source, kernel);
}

/* Each slice of k gives packed products of its own, and a second kernel adds them up in order. */
static c_acc_status launch_slices(const struct call *call, const struct job *job) {
  static const struct keeper joiners = {make_joiner, kept_kernel_destroy};
  const struct product *whole = job->product;
  void *joiner = NULL;
  TRY(kept_get(&joiners, call, (int)whole->type, &whole->type, &joiner));

  struct product sliced = *whole;
  sliced.alpha = scalar_one(whole->type);
  sliced.beta = (union scalar){0};
  sliced.sizes.ldc = whole->sizes.m;
  sliced.strides.c = whole->sizes.m * whole->sizes.n;
  struct table table;
  TRY(table_make(call, &sliced, job->tiling.m, job->tiling.n, &table));
  const int64_t panel = job->tiling.panel;
  table.launch.slice_depth = DIVIDE_UP(whole->sizes.k, job->tiling.slices * panel) * panel;
  table.launch.slice_stride = whole->count * sliced.strides.c;
  const int slices = (int)DIVIDE_UP(whole->sizes.k, table.launch.slice_depth);
  const int elements = (int)table.launch.slice_stride, threads = plain_threads(&call->target);
  const size_t element = (size_t)type_bytes(whole->type);

  struct scratch scratch;
  TRY(scratch_take(call, element * (size_t)elements * (size_t)slices, &scratch));
  sliced.c = scratch.memory;
  const c_acc_argument arguments[] = {{sliced.c, 0},
                                      {whole->c, 0},
                                      {&whole->alpha, element},
                                      {&whole->beta, element},
                                      {&whole->sizes, sizeof whole->sizes},
                                      {&whole->strides.c, sizeof whole->strides.c},
                                      {&elements, sizeof elements},
                                      {&slices, sizeof slices}};
  const c_acc_grid grid = {{(uint32_t)DIVIDE_UP(elements, threads)}, {(uint32_t)threads}};
  c_acc_status status = launch_tiles(call, job, &sliced, table, NULL, slices);
  if (status == C_ACC_SUCCESS)
    status = c_acc_kernel_launch(joiner, &grid, arguments, COUNT_OF(arguments), call->stream);
  return scratch_return(call, &scratch, status);
}

/* On a GPU the kernel is first checked on a product with partial tiles, whose k reuses a stage. If
 * it fails that or does not compile, *kernel stays NULL, and the plain kernel takes its place. */
static c_acc_status make_kernel(const struct call *call, const void *request, void **kernel) {
  struct job job = *(const struct job *)request;
  const struct tiling *tiling = &job.tiling;
  c_acc_kernel_source source;
  TRY(tiling_source(tiling, job.product, &call->target, &source));
  if (tiling->size == PLAIN_TILE) return kept_kernel_make(call, &source, kernel);
  c_acc_status status = kept_kernel_make(call, &source, &job.kernel);
  if (status == C_ACC_SUCCESS && call->target.is_gpu)
    status = dense_self_check(call, job.product, tiling->m + 1, tiling->n - 1,
                              (tiling->stages + 1) * tiling->panel + 3, launch_batch, &job);
  if (status == C_ACC_SUCCESS) *kernel = job.kernel;
  const bool is_kernels_fault = status == C_ACC_ERROR_COMPILE || status == C_ACC_ERROR_UNSUPPORTED;
  if (is_kernels_fault)
    c_acc_log(1, "the dense kernel for %dx%d tiles falls back to the plain one: %s", tiling->m,
              tiling->n, c_acc_error_message());
  if (status != C_ACC_SUCCESS) c_acc_kernel_destroy(job.kernel);
  return is_kernels_fault ? C_ACC_SUCCESS : status;
}

static c_acc_status find_kernel(const struct call *call, struct job *job) {
  static const struct keeper kernels = {make_kernel, kept_kernel_destroy};
  enum { OPERATIONS = C_SMM_OP_C + 1 };
  const struct product *product = job->product;
  const int operations = (int)(product->transa * OPERATIONS + product->transb);
  const int key =
      (operations * TYPE_COUNT + (int)product->type) * (PLAIN_TILE + 1) + job->tiling.size;
  return kept_get(&kernels, call, key, job, &job->kernel);
}

c_acc_status launch_product(const struct call *call, const struct product *product) {
  struct job job = {product, tiling_choose(product, &call->target), NULL};
  TRY(find_kernel(call, &job));
  if (!job.kernel) {
    tiling_of_size(PLAIN_TILE, product, &call->target, &job.tiling);
    TRY(find_kernel(call, &job));
  }
  if (product->members) return launch_group(call, &job);
  return job.tiling.slices > 1 ? launch_slices(call, &job) : launch_batch(call, product, &job);
}
