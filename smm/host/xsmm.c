/* The microkernel that libxsmm generates, in its batch-reduce form: C stays in registers over all
 * the pairs. The form that takes offsets would keep the lists intact, but is up to twice as slow.
 */
#include "microkernel.h"

#ifdef HAVE_LIBXSMM
#  include "common/arithmetic.h"

#  include <libxsmm.h>

/* The generated code addresses a block with 32-bit displacements. */
enum { MAX_BLOCK_ELEMENTS = 1 << 26 };

/* It reads all the A blocks of a batch again for every few columns. */
enum { BATCH_BYTES = 24 << 10 };

#  ifdef HAVE_LIBXSMM_DISPATCH_BRGEMM
static void call(const struct microkernel *self, const char **a, const char **b,
                 unsigned long long count, void *tile) {
  libxsmm_gemm_param blocks;
  blocks.op.tertiary = &count;
  blocks.a.primary = a;
  blocks.b.primary = b;
  blocks.c.primary = tile;
  ((libxsmm_gemmfunction)self->code)(&blocks);
}

static void dispatch(struct microkernel *self, libxsmm_blasint b_height, int flags) {
  const libxsmm_datatype type =
      type_is_single(self->problem.type) ? LIBXSMM_DATATYPE_F32 : LIBXSMM_DATATYPE_F64;
  const libxsmm_gemm_shape shape =
      libxsmm_create_gemm_shape(self->m, self->n, self->problem.k, self->problem.m, b_height,
                                self->m, type, type, type, type);
  self->code = (void (*)(void))libxsmm_dispatch_brgemm(
      shape, (libxsmm_bitfield)flags, LIBXSMM_GEMM_PREFETCH_NONE,
      libxsmm_create_gemm_batch_reduce_config(LIBXSMM_GEMM_BATCH_REDUCE_ADDRESS, 0, 0, 0));
}
#  else
/* The kernels for float differ only in the types that their pointers point to. */
static void call(const struct microkernel *self, const char **a, const char **b,
                 unsigned long long count, void *tile) {
  ((libxsmm_dmmfunction_reducebatch_addr)self->code)((const double **)a, (const double **)b, tile,
                                                     &count);
}

static void dispatch(struct microkernel *self, libxsmm_blasint b_height, int flags) {
  const libxsmm_blasint m = self->m, n = self->n, k = self->problem.k, a_height = self->problem.m;
  const int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  if (type_is_single(self->problem.type))
    self->code = (void (*)(void))libxsmm_smmdispatch_reducebatch_addr(
        m, n, k, &a_height, &b_height, &m, NULL, NULL, &flags, &prefetch);
  else
    self->code = (void (*)(void))libxsmm_dmmdispatch_reducebatch_addr(
        m, n, k, &a_height, &b_height, &m, NULL, NULL, &flags, &prefetch);
}
#  endif

static void run(const struct microkernel *self, struct pairs pairs, void *tile) {
  for (int at = 0; at < pairs.count; at += self->batch)
    call(self, pairs.a + at, pairs.b + at, (unsigned)MIN(self->batch, pairs.count - at), tile);
}

bool microkernel_use_libxsmm(struct microkernel *microkernel) {
  const struct problem *problem = &microkernel->problem;
  if (type_parts(problem->type) == 2 || problem->m * problem->k > MAX_BLOCK_ELEMENTS ||
      problem->n * problem->k > MAX_BLOCK_ELEMENTS)
    return false;
  if (problem->layout == C_SMM_B_TRANSPOSED)
    dispatch(microkernel, problem->n, LIBXSMM_GEMM_FLAG_TRANS_B);
  else
    dispatch(microkernel, problem->k, LIBXSMM_GEMM_FLAG_NONE);
  microkernel->run = run;
  microkernel->batch =
      MAX(1, BATCH_BYTES / (microkernel->m * problem->k * type_bytes(problem->type)));
  return microkernel->code;
}
#else
bool microkernel_use_libxsmm(struct microkernel *microkernel) {
  (void)microkernel;
  return false;
}
#endif
