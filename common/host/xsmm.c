#include "xsmm.h"

#include <stddef.h>

#ifdef HAVE_LIBXSMM
#  include "common/large_stack.h"

#  include <errno.h>
#  include <libxsmm.h>
#  include <pthread.h>
#  include <stdatomic.h>
#  include <sys/mman.h>

/* The generated code addresses a block with 32-bit displacements. */
enum { MAX_BLOCK_ELEMENTS = 1 << 26 };

enum { GENERATOR_STACK_BYTES = 512 << 10 }; /* one of its frames alone has 131 KB */

#  ifdef HAVE_LIBXSMM_DISPATCH_BRGEMM
void xsmm_run(xsmm_code code, const char **a, const char **b, unsigned long long count, void *c) {
  libxsmm_gemm_param blocks;
  blocks.op.tertiary = &count;
  blocks.a.primary = a;
  blocks.b.primary = b;
  blocks.c.primary = c;
  ((libxsmm_gemmfunction)code)(&blocks);
}

static xsmm_code dispatch(struct xsmm_shape shape, int flags) {
  const libxsmm_datatype type = shape.is_single ? LIBXSMM_DATATYPE_F32 : LIBXSMM_DATATYPE_F64;
  return (xsmm_code)libxsmm_dispatch_brgemm(
      libxsmm_create_gemm_shape(shape.m, shape.n, shape.k, shape.a_stride, shape.b_stride,
                                shape.c_stride, type, type, type, type),
      (libxsmm_bitfield)flags, LIBXSMM_GEMM_PREFETCH_NONE,
      libxsmm_create_gemm_batch_reduce_config(LIBXSMM_GEMM_BATCH_REDUCE_ADDRESS, 0, 0, 0));
}
#  else
/* The kernels for float differ only in the types that their pointers point to. */
void xsmm_run(xsmm_code code, const char **a, const char **b, unsigned long long count, void *c) {
  ((libxsmm_dmmfunction_reducebatch_addr)code)((const double **)a, (const double **)b, c, &count);
}

static xsmm_code dispatch(struct xsmm_shape shape, int flags) {
  const libxsmm_blasint a = shape.a_stride, b = shape.b_stride, c = shape.c_stride;
  const int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  if (shape.is_single)
    return (xsmm_code)libxsmm_smmdispatch_reducebatch_addr(shape.m, shape.n, shape.k, &a, &b, &c,
                                                           NULL, NULL, &flags, &prefetch);
  return (xsmm_code)libxsmm_dmmdispatch_reducebatch_addr(shape.m, shape.n, shape.k, &a, &b, &c,
                                                         NULL, NULL, &flags, &prefetch);
}
#  endif

/* Where it gets no executable memory, libxsmm returns code from the heap. Our copy of the static
 * library tells of that through its own definition of this flag. A shared one does not, so we also
 * try whether the system forbids such memory. */
__attribute__((weak)) atomic_bool xsmm_code_may_crash;

static void try_executable_memory(void) {
  void *page =
      mmap(NULL, 1, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page != MAP_FAILED)
    munmap(page, 1);
  else if (errno != ENOMEM)
    xsmm_code_may_crash = true;
}

struct request {
  struct xsmm_shape shape;
  xsmm_code code;
};

static void serve(void *context) {
  struct request *request = context;
  request->code =
      dispatch(request->shape,
               request->shape.is_b_transposed ? LIBXSMM_GEMM_FLAG_TRANS_B : LIBXSMM_GEMM_FLAG_NONE);
}

xsmm_code xsmm_dispatch(struct xsmm_shape shape) {
  if (shape.a_stride * shape.k > MAX_BLOCK_ELEMENTS ||
      shape.c_stride * shape.n > MAX_BLOCK_ELEMENTS ||
      shape.b_stride * (shape.is_b_transposed ? shape.k : shape.n) > MAX_BLOCK_ELEMENTS)
    return NULL;
  static pthread_once_t trial = PTHREAD_ONCE_INIT;
  pthread_once(&trial, try_executable_memory);
  struct request request = {shape, NULL};
  if (!xsmm_code_may_crash) large_stack_run(GENERATOR_STACK_BYTES, serve, &request);
  return xsmm_code_may_crash ? NULL : request.code;
}
#else
xsmm_code xsmm_dispatch(struct xsmm_shape shape) {
  (void)shape;
  return NULL;
}

void xsmm_run(xsmm_code code, const char **a, const char **b, unsigned long long count, void *c) {
  (void)code, (void)a, (void)b, (void)count, (void)c;
}
#endif
