#include "block_lock.h"
#include "common/arithmetic.h"
#include "common/host/dense.h"
#include "common/host/threads.h"
#include "common/status.h"
#include "family.h"
#include "host.h"
#include "smm/base/fibonacci_hash.h"
#include "workspace.h"

#include <string.h>

enum {
  WINDOW = 256,                /* entries whose offsets are worked out together */
  PREFETCHED_ELEMENTS = 256,   /* of the next C block */
  SHARES_PER_THREAD = 8,       /* evens out threads of unequal speed */
  MIN_SHARE_FLOPS = 200 * 1000 /* less is not worth handing to a thread */
};

/* Copied into the stream. */
struct job {
  struct stack stack;
  int family;
  double *counters;
};

/* The A and B blocks of a run. */
struct pairs {
  const char **a, **b;
  int count;
};

/* A thread's part of a job: of some entries, the tiles from `team` on in steps of `teams`. */
struct share {
  int64_t first, end;
  int team, teams;
  int owner, owners;           /* and only the C blocks that belong to `owner` */
  struct workspace *workspace; /* NULL if the stack is uniform, and is added straight into C */
};

static int count_tiles(const struct microkernel *microkernel) {
  const struct problem *problem = &microkernel->problem;
  return DIVIDE_UP(problem->m, microkernel->m) * DIVIDE_UP(problem->n, microkernel->n);
}

/* As in the kernels, the last tile of an edge is moved back, and skips what is already covered. */
struct cut {
  size_t origin, skip;
};

static struct cut cut_at(int tile, int tile_edge, int edge) {
  const int origin = MIN(tile * tile_edge, edge - tile_edge);
  return (struct cut){(size_t)origin, (size_t)(tile * tile_edge - origin)};
}

/* A microkernel takes no alpha, and needs a packed tile. So with another alpha than 1, or a block
 * of several tiles, it sums into `sums`, which is then added to C. */
static void add_through_tile(const struct job *job, const struct microkernel *microkernel,
                             struct pairs pairs, int tile, char *sums, char *block) {
  const struct problem *problem = &microkernel->problem;
  const size_t element = (size_t)type_bytes(problem->type), m = (size_t)microkernel->m,
               n = (size_t)microkernel->n;
  const int tiles_m = DIVIDE_UP(problem->m, microkernel->m);
  const struct cut rows = cut_at(tile % tiles_m, microkernel->m, problem->m);
  const struct cut columns = cut_at(tile / tiles_m, microkernel->n, problem->n);
  const size_t b_across = problem->layout == C_SMM_B_TRANSPOSED ? 1 : (size_t)problem->k;
  const char *a[WINDOW + LOOKAHEAD], *b[WINDOW + LOOKAHEAD];
  for (int i = 0; i < pairs.count + MIN(pairs.count, LOOKAHEAD); ++i) {
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): read_window fills them */
    a[i] = pairs.a[i] + rows.origin * element;
    b[i] = pairs.b[i] + columns.origin * element * b_across;
  }
  microkernel->run(microkernel, a, b, pairs.count, memset(sums, 0, m * n * element));

  struct block_lock *lock = block_lock_move(NULL, block);
  for (size_t j = columns.skip; j < n; ++j)
    dense_add_multiple(
        problem->type,
        block + (rows.origin + rows.skip + (columns.origin + j) * (size_t)problem->m) * element,
        &job->stack.alpha, sums + (rows.skip + j * m) * element, m - rows.skip);
  block_lock_release(lock);
}

static bool covers_block(const struct microkernel *microkernel) {
  return microkernel->m == microkernel->problem.m && microkernel->n == microkernel->problem.n;
}

/* Returns the lock that it still holds. */
static inline __attribute__((always_inline)) struct block_lock *
add_run(const struct job *job, const struct share *share, bool has_unit_alpha,
        const struct microkernel *microkernel, struct pairs pairs, int64_t c,
        struct block_lock *held) {
  if (share->owners > 1 &&
      (int)(fibonacci_hash((uint64_t)c, 32) % (unsigned)share->owners) != share->owner)
    return held;
  char *block = (char *)job->stack.c + c * type_bytes(job->stack.problem.type);
  if (has_unit_alpha && covers_block(microkernel)) {
    if (share->team > 0) return held;
    held = block_lock_move(held, block);
    microkernel->run(microkernel, pairs.a, pairs.b, pairs.count, block);
    return held;
  }
  block_lock_release(held);
  for (int tile = share->team; tile < count_tiles(microkernel); tile += share->teams)
    add_through_tile(job, microkernel, pairs, tile, share->workspace->sums, block);
  return NULL;
}

struct window {
  const char *a[WINDOW + LOOKAHEAD], *b[WINDOW + LOOKAHEAD];
  int run_ends[WINDOW];
};

/* Returns the number of runs. It has no branch that depends on them: for the smallest blocks, a
 * mispredicted one costs as much as a product. */
static inline __attribute__((always_inline)) int read_window_as(c_smm_format format,
                                                                int64_t element, struct stack stack,
                                                                int64_t first, int count,
                                                                struct window *window) {
  const char *a = (const char *)stack.a - stack.index_base * element;
  const char *b = (const char *)stack.b - stack.index_base * element;
  stack.problem.format = format; /* like the base, a constant once this is inlined */
  stack.index_base = 0;
  int64_t run = 0, c = stack_entry(&stack, stack.entries, first).c;
  for (int i = 0; i < count; ++i) {
    const struct entry entry = stack_entry(&stack, stack.entries, first + i);
    window->a[i] = a + entry.a * element;
    window->b[i] = b + entry.b * element;
    window->run_ends[run] = i;
    run += entry.c != c;
    c = entry.c;
  }
  window->run_ends[run] = count;
  for (int i = count; i < count + LOOKAHEAD; ++i) {
    const struct entry entry = stack_entry(&stack, stack.entries, MIN(first + i, stack.count - 1));
    window->a[i] = a + entry.a * element;
    window->b[i] = b + entry.b * element;
  }
  return (int)run + 1;
}

/* With the size of an element as a constant, a stack of edge 4 takes a tenth less time. */
static int read_window(const struct stack *stack, int64_t first, int count, struct window *window) {
  const int64_t element = type_bytes(stack->problem.type);
  if (format_is_wide(stack->problem.format))
    return read_window_as(C_SMM_UNIFORM_64, element, *stack, first, count, window);
  if (element == sizeof(double))
    return read_window_as(C_SMM_UNIFORM_32, sizeof(double), *stack, first, count, window);
  return read_window_as(C_SMM_UNIFORM_32, element, *stack, first, count, window);
}

/* Of a uniform stack. */
static inline int64_t c_at(const struct stack *stack, int64_t at) {
  return index_at(stack->problem.format, stack->entries, 3 * at + 2) - stack->index_base;
}

/* Another core may have had the block and its lock last, and taking a lock waits for all stores. */
static inline void prefetch_c(const struct stack *stack, int64_t c, int elements) {
  const int element = type_bytes(stack->problem.type);
  const int bytes = MIN(elements, PREFETCHED_ELEMENTS) * element;
  const char *block = (const char *)stack->c + c * element;
  __builtin_prefetch(block_lock_of(block), 1);
  for (int at = 0; at < bytes; at += 64) __builtin_prefetch(block + at, 1);
}

static void multiply_uniform(const struct job *job, struct share *share) {
  const struct stack *stack = &job->stack;
  struct microkernel microkernel;
  microkernel_find_any(job->family, &stack->problem, &microkernel);
  const bool has_unit_alpha = scalar_equals(stack->problem.type, &stack->alpha, 1);
  if (!has_unit_alpha || !covers_block(&microkernel)) share->workspace = workspace_take();
  struct block_lock *held = NULL;
  struct window window;
  for (int64_t first = share->first; first < share->end; first += WINDOW) {
    const int count = (int)MIN(WINDOW, share->end - first);
    const int runs = read_window(stack, first, count, &window);
    int64_t next_c = c_at(stack, first);
    for (int run = 0, start = 0; run < runs; start = window.run_ends[run++]) {
      const struct pairs pairs = {window.a + start, window.b + start, window.run_ends[run] - start};
      const int64_t c = next_c;
      next_c = c_at(stack, MIN(first + window.run_ends[run], share->end - 1));
      prefetch_c(stack, next_c, microkernel.m * microkernel.n);
      held = add_run(job, share, has_unit_alpha, &microkernel, pairs, c, held);
    }
  }
  block_lock_release(held);
}

static const struct microkernel *microkernel_for(const struct job *job, struct entry entry,
                                                 struct microkernel *remembered) {
  struct microkernel *microkernel =
      &remembered[(uint64_t)(entry.m * 1021 + entry.n * 37 + entry.k) % REMEMBERED_MICROKERNELS];
  const struct problem *known = &microkernel->problem;
  if (known->m == entry.m && known->n == entry.n && known->k == entry.k) return microkernel;
  struct problem problem = job->stack.problem;
  problem.m = (int32_t)entry.m, problem.n = (int32_t)entry.n, problem.k = (int32_t)entry.k;
  microkernel_find_any(job->family, &problem, microkernel);
  return microkernel;
}

static void multiply_mixed(const struct job *job, struct share *share) {
  const struct stack *stack = &job->stack;
  const bool has_unit_alpha = scalar_equals(stack->problem.type, &stack->alpha, 1);
  const int64_t element = type_bytes(stack->problem.type);
  share->workspace = workspace_take();
  struct microkernel *remembered = share->workspace->remembered;
  for (int i = 0; i < REMEMBERED_MICROKERNELS; ++i) remembered[i].problem.m = 0;
  struct block_lock *held = NULL;
  for (int64_t at = share->first; at < share->end; ++at) {
    const struct entry entry = stack_entry(stack, stack->entries, at);
    const struct entry next = stack_entry(stack, stack->entries, MIN(at + 1, share->end - 1));
    if (entry.m <= 0 || entry.n <= 0 || entry.k <= 0) continue;
    const bool is_next_empty =
        next.m <= 0 || next.n <= 0 || next.k <= 0; /* its offsets mean nothing */
    const struct entry *coming = is_next_empty ? &entry : &next;
    const char *a[] = {(const char *)stack->a + entry.a * element,
                       (const char *)stack->a + coming->a * element};
    const char *b[] = {(const char *)stack->b + entry.b * element,
                       (const char *)stack->b + coming->b * element};
    if (!is_next_empty) prefetch_c(stack, next.c, (int)(next.m * next.n));
    held = add_run(job, share, has_unit_alpha, microkernel_for(job, entry, remembered),
                   (struct pairs){a, b, 1}, entry.c, held);
  }
  block_lock_release(held);
}

static void multiply_share(const struct job *job, struct share share) {
  (format_is_mixed(job->stack.problem.format) ? multiply_mixed : multiply_uniform)(job, &share);
  if (share.workspace) workspace_give_back(share.workspace);
}

static double count_mixed_flops(const struct job *job) {
  double products = 0;
  for (int64_t at = 0; at < job->stack.count; ++at) {
    const struct entry entry = stack_entry(&job->stack, job->stack.entries, at);
    products += (double)(entry.m * entry.n * entry.k);
  }
  struct block_lock *lock = block_lock_move(NULL, job->counters);
  *job->counters += products;
  block_lock_release(lock);
  return products * type_flops(job->stack.problem.type);
}

/* In a deterministic stack each thread goes through all entries, and takes the C blocks that are
 * its own: the sums are then the same for any number of threads. */
static struct share share_at(const struct stack *stack, int index, int count) {
  if (stack->problem.is_deterministic)
    return (struct share){0, stack->count, 0, 1, index, count, NULL};
  const int teams = (int)MAX(1, count / stack->count);
  const int64_t quota = DIVIDE_UP(stack->count, count / teams), first = index / teams * quota;
  return (struct share){first, MIN(stack->count, first + quota), index % teams, teams, 0, 1, NULL};
}

static void run_job(void *data) {
  const struct job *job = data;
  const struct stack *stack = &job->stack;
  const bool is_mixed = format_is_mixed(stack->problem.format);
  const double worthwhile =
      (is_mixed ? count_mixed_flops(job) : stack_flops(stack)) / MIN_SHARE_FLOPS;
  const int threads = threads_enter(worthwhile);
  if (threads == 1) {
    multiply_share(job, (struct share){0, stack->count, 0, 1, 0, 1, NULL});
  } else {
    const int rounds =
        stack->problem.is_deterministic ? 1 : (int)MIN(SHARES_PER_THREAD, worthwhile / threads);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int i = 0; i < threads * rounds; ++i)
      multiply_share(job, share_at(stack, i, threads * rounds));
  }
  threads_leave();
}

static const char *needs_of(int family) {
  switch (family) {
  case FAMILY_LIBXSMM: return "libxsmm is not built in, or has no kernel for it";
  case FAMILY_AVX512: return "avx512 needs such a processor, double, and B transposed";
  case FAMILY_AVX2: return "avx2 needs such a processor, and a real type";
  default: return "the host runs only the families libxsmm, avx512, avx2 and loops";
  }
}

c_acc_status host_check_plan(const struct problem *problem, const struct plan *plan) {
  struct problem sample = *problem;
  if (format_is_mixed(problem->format)) sample.m = sample.n = sample.k = 1;
  struct microkernel microkernel;
  if (microkernel_find(plan->family, &sample, &microkernel)) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "%s", needs_of(plan->family));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the job writes to the counters */
c_acc_status host_multiply(const struct plan *plan, const struct stack *stack, double *counters,
                           c_acc_stream stream) {
  const struct job job = {*stack, plan->family, counters};
  return c_acc_stream_call(stream, run_job, &job, sizeof job);
}
