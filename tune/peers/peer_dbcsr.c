/* Any shared library with DBCSR's accelerator interface, called as DBCSR calls it. */
#include "contender.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNEL_EDGE = 80, DEFAULT_PRIORITY = -1 };

static const int type_codes[] = {
    [C_SMM_FLOAT] = 1, [C_SMM_DOUBLE] = 3, [C_SMM_COMPLEX_FLOAT] = 5, [C_SMM_COMPLEX_DOUBLE] = 7};

struct interface {
  int callers; /* threads that submit, each on a stream of its own */
  int (*select_device)(int device), device;
  int (*stream_create)(void **stream, const char *name, int priority);
  int (*stream_destroy)(void *stream);
  int (*stream_sync)(void *stream);
  int (*allocate)(void **memory, size_t bytes);
  int (*deallocate)(void *memory);
  int (*to_device)(const void *source, void *destination, size_t bytes, void *stream);
  int (*to_host)(const void *source, void *destination, size_t bytes, void *stream);
  int (*zero)(void *memory, size_t offset, size_t bytes, void *stream);
  int (*process)(const int *host_stack, const int *device_stack, int count, int type, const void *a,
                 const void *b, void *c, int m_max, int n_max, int k_max, int max_edge,
                 int is_uniform, void *stream, void *c_stream);
};

struct dbcsr_stack {
  int *on_host;    /* m, n, k, a, b, c, block; offsets from 1 */
  void *on_device; /* a, b, c */
  struct shape largest;
};

struct dbcsr_run {
  struct run base;
  const struct interface *calls;
  void *streams[MAX_CALLERS], *a, *b, *c;
  struct dbcsr_stack *stacks;
  bool was_refused;
};

#define MUST_PEER(run, call)                                                                       \
  do {                                                                                             \
    if ((run)->calls->call != 0) die("peer %s failed in %s", (run)->base.contender->name, #call);  \
  } while (0)

static void *send(const struct dbcsr_run *run, const void *data, size_t bytes) {
  void *copy = NULL;
  MUST_PEER(run, allocate(&copy, bytes));
  MUST_PEER(run, to_device(data, copy, bytes, *run->streams));
  MUST_PEER(run, stream_sync(*run->streams));
  return copy;
}

/* DBCSR stores a block of B as k x n, not transposed, if either edge is too long for its kernels.
 */
static void *send_b(const struct dbcsr_run *run, const struct workload *workload) {
  void *b = workload_b_normal_above(workload, MAX_KERNEL_EDGE);
  void *copy = send(run, b, workload_bytes(workload, ARRAY_B));
  free(b);
  return copy;
}

static struct dbcsr_stack send_stack(const struct dbcsr_run *run, const struct stack *stack) {
  const size_t count = (size_t)stack->count;
  struct dbcsr_stack sent = {.on_host = allocate_zeroed(7 * count, sizeof(int)),
                             .largest = stack_bounds(stack)};
  int *offsets = allocate_zeroed(3 * count, sizeof *offsets);
  for (size_t i = 0; i < count; ++i) {
    const struct task task = stack->tasks[i];
    const int row[7] = {task.m, task.n, task.k, task.a + 1, task.b + 1, task.c + 1, 0};
    memcpy(sent.on_host + 7 * i, row, sizeof row);
    memcpy(offsets + 3 * i, row + 3, 3 * sizeof *row);
  }
  sent.on_device = send(run, offsets, 3 * count * sizeof *offsets);
  free(offsets);
  return sent;
}

static struct run *open_run(const struct contender *self, const struct workload *workload) {
  struct dbcsr_run *run = allocate_zeroed(1, sizeof *run);
  *run = (struct dbcsr_run){.base = {self, workload}, .calls = self->library};
  for (int i = 0; i < run->calls->callers; ++i)
    MUST_PEER(run, stream_create(&run->streams[i], "bench", DEFAULT_PRIORITY));
  run->a = send(run, workload->a, workload_bytes(workload, ARRAY_A));
  run->b = send_b(run, workload);
  MUST_PEER(run, allocate(&run->c, workload_bytes(workload, ARRAY_C)));
  run->stacks = allocate_zeroed((size_t)workload->stack_count, sizeof *run->stacks);
  for (int s = 0; s < workload->stack_count; ++s)
    run->stacks[s] = send_stack(run, &workload->stacks[s]);
  return &run->base;
}

static bool submit(const struct dbcsr_run *run, int index, void *stream) {
  const struct workload *workload = run->base.workload;
  const struct stack *stack = &workload->stacks[index];
  const struct dbcsr_stack *sent = &run->stacks[index];
  return run->calls->process(sent->on_host, sent->on_device, stack->count,
                             type_codes[workload->type], run->a, run->b, run->c, sent->largest.m,
                             sent->largest.n, sent->largest.k, MAX_KERNEL_EDGE, !stack->is_mixed,
                             stream, stream) >= 0;
}

static void multiply(struct run *base, int rounds) {
  struct dbcsr_run *run = (struct dbcsr_run *)base;
  const int callers = run->calls->callers, stacks = base->workload->stack_count;
  bool is_done = true;
#pragma omp parallel for num_threads(callers) reduction(& : is_done)
  for (int caller = 0; caller < callers; ++caller) {
    MUST_PEER(run, select_device(run->calls->device));
    for (int i = caller; i < rounds * stacks; i += callers)
      is_done &= submit(run, i % stacks, run->streams[caller]);
    MUST_PEER(run, stream_sync(run->streams[caller]));
  }
  run->was_refused = !is_done;
}

static enum verdict check(struct run *base, const struct oracle *oracle) {
  struct dbcsr_run *run = (struct dbcsr_run *)base;
  const size_t bytes = workload_bytes(base->workload, ARRAY_C);
  MUST_PEER(run, zero(run->c, 0, bytes, *run->streams));
  MUST_PEER(run, stream_sync(*run->streams));
  multiply(base, 1);
  if (run->was_refused) return VERDICT_REFUSED;
  void *result = allocate_array(bytes);
  MUST_PEER(run, to_host(run->c, result, bytes, *run->streams));
  MUST_PEER(run, stream_sync(*run->streams));
  const bool is_right = oracle_accepts(oracle, result);
  free(result);
  return is_right ? VERDICT_RIGHT : VERDICT_WRONG;
}

static void close_run(struct run *base) {
  struct dbcsr_run *run = (struct dbcsr_run *)base;
  for (int s = 0; s < base->workload->stack_count; ++s) {
    MUST_PEER(run, deallocate(run->stacks[s].on_device));
    free(run->stacks[s].on_host);
  }
  MUST_PEER(run, deallocate(run->a));
  MUST_PEER(run, deallocate(run->b));
  MUST_PEER(run, deallocate(run->c));
  for (int i = 0; i < run->calls->callers; ++i) MUST_PEER(run, stream_destroy(run->streams[i]));
  free(run->stacks);
  free(run);
}

/* DBCSR's backends call its timers, so the program exports these in their place. */
C_ACC_API void c_dbcsr_timeset(const char **name, const int *name_length, int *handle) {
  (void)name, (void)name_length;
  *handle = 0;
}

C_ACC_API void c_dbcsr_timestop(const int *handle) { (void)handle; }

static void start(void *library, const char *path, struct interface *calls) {
  int (*count_devices)(int *) = NULL;
  int (*init)(void) = NULL, (*init_smm)(void) = NULL;
  load_function(library, path, "c_dbcsr_acc_get_ndevices", &count_devices);
  load_function(library, path, "c_dbcsr_acc_set_active_device", &calls->select_device);
  load_function(library, path, "c_dbcsr_acc_init", &init);
  load_function(library, path, "libsmm_acc_init", &init_smm);
  int count = 0, device = 0;
  selected_device(&device);
  if (count_devices(&count) != 0 || count < 1) die("peer %s finds no device", path);
  calls->device = device % count;
  if (calls->select_device(calls->device) != 0 || init() != 0 || init_smm() != 0)
    die("peer %s cannot start", path);
}

void peer_dbcsr(const char *path, int callers, struct contender *peer) {
  void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (!library) die("cannot load the peer: %s", dlerror());
  struct interface *calls = allocate_zeroed(1, sizeof *calls);
  load_function(library, path, "c_dbcsr_acc_stream_create", &calls->stream_create);
  load_function(library, path, "c_dbcsr_acc_stream_destroy", &calls->stream_destroy);
  load_function(library, path, "c_dbcsr_acc_stream_sync", &calls->stream_sync);
  load_function(library, path, "c_dbcsr_acc_dev_mem_allocate", &calls->allocate);
  load_function(library, path, "c_dbcsr_acc_dev_mem_deallocate", &calls->deallocate);
  load_function(library, path, "c_dbcsr_acc_memcpy_h2d", &calls->to_device);
  load_function(library, path, "c_dbcsr_acc_memcpy_d2h", &calls->to_host);
  load_function(library, path, "c_dbcsr_acc_memset_zero", &calls->zero);
  load_function(library, path, "libsmm_acc_process", &calls->process);
  calls->callers = callers;
  start(library, path, calls);
  const char *slash = strrchr(path, '/');
  *peer = (struct contender){slash ? slash + 1 : path, open_run, check, multiply, close_run, calls};
}
