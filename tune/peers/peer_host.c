/* The peers on the host make one call of BLAS or libxsmm for each entry. The C blocks are divided
 * among all threads before the timing starts, so these peers need no locks. */
#include "contender.h"

#include "common/host/xsmm.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#ifdef _OPENMP
#  include <omp.h>
#endif
#ifdef HAVE_LIBXSMM
#  include <libxsmm.h>
#endif

enum { PARTS_PER_THREAD = 8 };

/* Multiplies some tasks, or returns false if the library cannot. */
typedef bool task_loop(const struct task *tasks, int count, bool is_transposed, const double *a,
                       const double *b, double *c);

/* A stack, reordered so that part p is the tasks from starts[p] to starts[p + 1]. */
struct parts {
  struct task *tasks;
  int *starts;
};

struct host_run {
  struct run base;
  task_loop *loop;
  int part_count;
  struct parts *stacks;
  double *normal_b; /* B stored k x n, if the workload asks for that layout */
  double *c;
  bool was_refused;
};

static int count_threads(void) {
#ifdef _OPENMP
  return omp_get_max_threads();
#else
  return 1;
#endif
}

/* Divides the tasks into parts by the range in which their C lies. The sort is stable, so a stack
 * that is sorted by C keeps its order. */
static struct parts split(const struct stack *stack, int part_count) {
  struct parts parts = {allocate_zeroed((size_t)stack->count, sizeof *parts.tasks),
                        allocate_zeroed((size_t)part_count + 2, sizeof *parts.starts)};
  const struct blocks blocks = blocks_of(stack, 1, ARRAY_C);
  size_t *part_of = allocate_zeroed((size_t)stack->count, sizeof *part_of);
  for (int i = 0; i < stack->count; ++i) {
    const size_t block = blocks_index(&blocks, task_block(&stack->tasks[i], ARRAY_C));
    part_of[i] = block * (size_t)part_count / blocks.count;
    ++parts.starts[part_of[i] + 2];
  }
  for (int p = 2; p < part_count + 2; ++p) parts.starts[p] += parts.starts[p - 1];
  for (int i = 0; i < stack->count; ++i)
    parts.tasks[parts.starts[part_of[i] + 1]++] = stack->tasks[i];
  free(part_of);
  free(blocks.items);
  return parts;
}

static struct run *open_run(const struct contender *self, const struct workload *workload,
                            task_loop *loop) {
  if (workload->type != C_SMM_DOUBLE) return NULL;
  struct host_run *run = allocate_zeroed(1, sizeof *run);
  *run = (struct host_run){.base = {self, workload}, .loop = loop};
  run->part_count = count_threads() > 1 ? count_threads() * PARTS_PER_THREAD : 1;
  run->stacks = allocate_zeroed((size_t)workload->stack_count, sizeof *run->stacks);
  for (int s = 0; s < workload->stack_count; ++s)
    run->stacks[s] = split(&workload->stacks[s], run->part_count);
  if (workload->layout == C_SMM_B_NORMAL) run->normal_b = workload_b_normal_above(workload, 0);
  run->c = allocate_array(workload->elements[ARRAY_C] * sizeof *run->c);
  return &run->base;
}

static void multiply(struct run *base, int rounds) {
  struct host_run *run = (struct host_run *)base;
  const struct workload *workload = base->workload;
  bool is_done = true;
  for (int i = 0; i < rounds * workload->stack_count; ++i) {
    const struct parts parts = run->stacks[i % workload->stack_count];
#pragma omp parallel for schedule(dynamic) reduction(& : is_done)
    for (int p = 0; p < run->part_count; ++p)
      is_done &= run->loop(parts.tasks + parts.starts[p], parts.starts[p + 1] - parts.starts[p],
                           !run->normal_b, workload->a, run->normal_b ? run->normal_b : workload->b,
                           run->c);
  }
  run->was_refused = !is_done;
}

static enum verdict check(struct run *base, const struct oracle *oracle) {
  struct host_run *run = (struct host_run *)base;
  memset(run->c, 0, base->workload->elements[ARRAY_C] * sizeof *run->c);
  multiply(base, 1);
  if (run->was_refused) return VERDICT_REFUSED;
  return oracle_accepts(oracle, run->c) ? VERDICT_RIGHT : VERDICT_WRONG;
}

static void close_run(struct run *base) {
  struct host_run *run = (struct host_run *)base;
  for (int s = 0; s < base->workload->stack_count; ++s) {
    free(run->stacks[s].tasks);
    free(run->stacks[s].starts);
  }
  free(run->stacks);
  free(run->normal_b);
  free(run->c);
  free(run);
}

static bool is_empty(const struct task *task) { return !task->m || !task->n || !task->k; }

static void (*dgemm)(const char *a_op, const char *b_op, const int *m, const int *n, const int *k,
                     const double *alpha, const double *a, const int *lda, const double *b,
                     const int *ldb, const double *beta, double *c, const int *ldc,
                     size_t a_op_length, size_t b_op_length);

static bool blas_loop(const struct task *tasks, int count, bool is_transposed, const double *a,
                      const double *b, double *c) {
  const double one = 1;
  for (const struct task *task = tasks; task < tasks + count; ++task)
    if (!is_empty(task))
      dgemm("N", is_transposed ? "T" : "N", &task->m, &task->n, &task->k, &one, a + task->a,
            &task->m, b + task->b, is_transposed ? &task->n : &task->k, &one, c + task->c, &task->m,
            1, 1);
  return true;
}

static struct run *open_blas(const struct contender *self, const struct workload *workload) {
  return open_run(self, workload, blas_loop);
}

bool peer_blas(struct contender *peer) {
  /* The benchmark runs its own threads. A BLAS that started more for each entry would be slower. */
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  setenv("MKL_NUM_THREADS", "1", 1);
  setenv("BLIS_NUM_THREADS", "1", 1);
  void *library = dlopen("libblas.so.3", RTLD_LAZY);
  if (!library) library = dlopen("libopenblas.so.0", RTLD_LAZY);
  if (!library) return false;
  load_function(library, "BLAS", "dgemm_", &dgemm);
  *peer = (struct contender){"blas", open_blas, check, multiply, close_run, NULL};
  return true;
}

#ifdef HAVE_LIBXSMM
#  ifdef HAVE_LIBXSMM_DISPATCH_BRGEMM
typedef libxsmm_gemmfunction xsmm_kernel;

static xsmm_kernel dispatch(const struct task *task, int b_stride, int flags) {
  const libxsmm_datatype type = LIBXSMM_DATATYPE_F64;
  return libxsmm_dispatch_gemm(libxsmm_create_gemm_shape(task->m, task->n, task->k, task->m,
                                                         b_stride, task->m, type, type, type, type),
                               (libxsmm_bitfield)flags, LIBXSMM_GEMM_PREFETCH_NONE);
}

static void call(xsmm_kernel kernel, const double *a, const double *b, double *c) {
  libxsmm_gemm_param blocks;
  blocks.a.primary = (void *)a;
  blocks.b.primary = (void *)b;
  blocks.c.primary = c;
  kernel(&blocks);
}
#  else
typedef libxsmm_dmmfunction xsmm_kernel;

static xsmm_kernel dispatch(const struct task *task, int b_stride, int flags) {
  const int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  return libxsmm_dmmdispatch(task->m, task->n, task->k, &task->m, &b_stride, &task->m, NULL, NULL,
                             &flags, &prefetch);
}

static void call(xsmm_kernel kernel, const double *a, const double *b, double *c) {
  kernel(a, b, c);
}
#  endif

static bool libxsmm_loop(const struct task *tasks, int count, bool is_transposed, const double *a,
                         const double *b, double *c) {
  xsmm_kernel kernel = NULL;
  for (const struct task *task = tasks, *dispatched = NULL; task < tasks + count; ++task) {
    if (!dispatched || memcmp(task, dispatched, sizeof(struct shape)) != 0) {
      if (is_empty(task)) continue;
      kernel = is_transposed ? dispatch(task, task->n, LIBXSMM_GEMM_FLAG_TRANS_B)
                             : dispatch(task, task->k, LIBXSMM_GEMM_FLAG_NONE);
      dispatched = task;
      if (!kernel) return false;
    }
    call(kernel, a + task->a, b + task->b, c + task->c);
  }
  return true;
}

static struct run *open_libxsmm(const struct contender *self, const struct workload *workload) {
  return open_run(self, workload, libxsmm_loop);
}

bool peer_libxsmm(struct contender *peer) {
  *peer = (struct contender){"libxsmm", open_libxsmm, check, multiply, close_run, NULL};
  /* libxsmm's own calls do not notice that the system denies executable memory. */
  return xsmm_dispatch((struct xsmm_shape){false, false, 1, 1, 1, 1, 1, 1});
}
#else
bool peer_libxsmm(struct contender *peer) {
  (void)peer;
  return false;
}
#endif
