/* cuBLAS as a peer: cublasDgemmBatched on c_acc's memory and stream. It cannot add several products
 * into one block, so each product goes to a block of its own, which is less work than the other
 * contenders do. */
#include "contender.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { OP_NONE = 0, OP_TRANSPOSE = 1, PRODUCTS_CHECKED = 256 };

/* Loaded at run time, so that the program starts on a machine without CUDA. */
static struct {
  int (*create)(void **handle);
  int (*destroy)(void *handle);
  int (*set_stream)(void *handle, void *stream);
  int (*gemm_batched)(void *handle, int a_op, int b_op, int m, int n, int k, const double *alpha,
                      const void *a, int lda, const void *b, int ldb, const double *beta,
                      const void *c, int ldc, int count);
} cublas;

struct cublas_run {
  struct run base;
  c_acc_stream stream;
  void *handle;
  double *a, *b, *products;
  double ***pointers; /* for each stack, on the device: all of A's, then B's, then C's */
};

static void must_cublas(int status, const char *call) {
  if (status != 0) die("%s failed with status %d", call, status);
}

static size_t product_elements(const struct stack *stack) {
  return (size_t)stack->tasks->m * (size_t)stack->tasks->n;
}

static double **upload_pointers(const struct cublas_run *run, const struct stack *stack) {
  const size_t count = (size_t)stack->count;
  double **pointers = allocate_zeroed(3 * count, sizeof *pointers);
  for (size_t i = 0; i < count; ++i) {
    pointers[i] = run->a + stack->tasks[i].a;
    pointers[count + i] = run->b + stack->tasks[i].b;
    pointers[2 * count + i] = run->products + i * product_elements(stack);
  }
  double **copy = upload(pointers, 3 * count * sizeof *pointers, run->stream);
  free(pointers);
  return copy;
}

static struct run *open_run(const struct contender *self, const struct workload *workload) {
  size_t elements = 0;
  for (int s = 0; s < workload->stack_count; ++s) {
    const struct stack *stack = &workload->stacks[s];
    if (stack->is_mixed || workload->type != C_SMM_DOUBLE || !product_elements(stack)) return NULL;
    elements = MAX(elements, (size_t)stack->count * product_elements(stack));
  }
  void *products = NULL, *native = NULL;
  if (c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, elements * sizeof(double), NULL, &products))
    return NULL;

  struct cublas_run *run = allocate_zeroed(1, sizeof *run);
  *run = (struct cublas_run){.base = {self, workload}, .products = products};
  must(c_acc_stream_create(C_ACC_SELECTED, 0, &run->stream));
  must(c_acc_stream_native(run->stream, &native));
  must_cublas(cublas.create(&run->handle), "cublasCreate");
  must_cublas(cublas.set_stream(run->handle, native), "cublasSetStream");
  run->a = upload(workload->a, workload->elements[ARRAY_A] * sizeof(double), run->stream);
  run->b = upload(workload->b, workload->elements[ARRAY_B] * sizeof(double), run->stream);
  run->pointers = allocate_zeroed((size_t)workload->stack_count, sizeof *run->pointers);
  for (int s = 0; s < workload->stack_count; ++s)
    run->pointers[s] = upload_pointers(run, &workload->stacks[s]);
  return &run->base;
}

static void submit(const struct cublas_run *run, int index) {
  const struct stack *stack = &run->base.workload->stacks[index];
  const struct task *task = stack->tasks;
  double **a = run->pointers[index], **b = a + stack->count, **c = b + stack->count;
  must_cublas(cublas.gemm_batched(run->handle, OP_NONE, OP_TRANSPOSE, task->m, task->n, task->k,
                                  &(double){1}, a, task->m, b, task->n, &(double){0}, c, task->m,
                                  stack->count),
              "cublasDgemmBatched");
}

static void multiply(struct run *base, int rounds) {
  const struct cublas_run *run = (struct cublas_run *)base;
  for (int round = 0; round < rounds; ++round)
    for (int s = 0; s < base->workload->stack_count; ++s) submit(run, s);
  must(c_acc_stream_synchronize(run->stream));
}

/* Checks only the last products of each stack, since all of them would be gigabytes. */
static enum verdict check(struct run *base, const struct oracle *oracle) {
  const struct cublas_run *run = (struct cublas_run *)base;
  bool is_right = true;
  for (int s = 0; s < base->workload->stack_count; ++s) {
    const struct stack *stack = &base->workload->stacks[s];
    const size_t count = (size_t)MIN(stack->count, PRODUCTS_CHECKED),
                 each = product_elements(stack);
    const size_t first = (size_t)stack->count - count, bytes = count * each * sizeof(double);
    double *products = allocate_array(bytes);
    submit(run, s);
    must(c_acc_copy_to_host(products, run->products + first * each, bytes, run->stream));
    for (size_t i = 0; i < count; ++i)
      is_right &= oracle_accepts_product(oracle, &stack->tasks[first + i], products + i * each);
    free(products);
  }
  return is_right ? VERDICT_RIGHT : VERDICT_WRONG;
}

static void close_run(struct run *base) {
  struct cublas_run *run = (struct cublas_run *)base;
  must_cublas(cublas.destroy(run->handle), "cublasDestroy");
  for (int s = 0; s < base->workload->stack_count; ++s)
    must(c_acc_memory_free(run->pointers[s], run->stream));
  must(c_acc_memory_free(run->a, run->stream));
  must(c_acc_memory_free(run->b, run->stream));
  must(c_acc_memory_free(run->products, run->stream));
  must(c_acc_stream_destroy(run->stream));
  free(run->pointers);
  free(run);
}

/* cuBLAS works in the thread's current context, and c_acc leaves that as it finds it. */
static bool make_context_current(int device) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *context = NULL;
  int (*set_current)(void *context) = NULL;
  if (!driver) return false;
  load_function(driver, "libcuda", "cuCtxSetCurrent", &set_current);
  must(c_acc_device_native(device, &context));
  return set_current(context) == 0;
}

bool peer_cublas(struct contender *peer) {
  int device = 0;
  if (selected_device(&device).language != C_ACC_LANGUAGE_CUDA) return false;
  void *library = dlopen("libcublas.so.13", RTLD_LAZY);
  if (!library) library = dlopen("libcublas.so.12", RTLD_LAZY);
  if (!library || !make_context_current(device)) return false;
  load_function(library, "cuBLAS", "cublasCreate_v2", &cublas.create);
  load_function(library, "cuBLAS", "cublasDestroy_v2", &cublas.destroy);
  load_function(library, "cuBLAS", "cublasSetStream_v2", &cublas.set_stream);
  load_function(library, "cuBLAS", "cublasDgemmBatched", &cublas.gemm_batched);
  *peer = (struct contender){"cublas", open_run, check, multiply, close_run, NULL};
  return true;
}
