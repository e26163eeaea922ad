#include "fibers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

/* The stack is as large as the most private memory that CUDA gives a thread. Only what is used of
 * it takes memory. The guard is a whole page on every processor. */
enum { STACK_BYTES = 512 << 10, GUARD_BYTES = 64 << 10, SLOT_BYTES = GUARD_BYTES + STACK_BYTES };

struct fiber {
  ucontext_t context;
  bool has_ended;
};

struct fibers {
  int count, current;
  char *stacks;
  const struct c_acc_compiled *kernel;
  const void *const *arguments;
  struct c_acc_place place;
  ucontext_t scheduler;
  struct fiber each[];
};

static _Thread_local struct fibers *running; /* makecontext can pass no pointer */

struct fibers *fibers_create(int threads) {
  struct fibers *fibers = calloc(1, sizeof *fibers + threads * sizeof *fibers->each);
  if (!fibers) return NULL;
  fibers->count = threads;
  fibers->stacks = mmap(NULL, (size_t)threads * SLOT_BYTES, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  bool is_ready = fibers->stacks != MAP_FAILED;
  for (size_t i = 0; i < (size_t)threads && is_ready; ++i)
    is_ready = mprotect(fibers->stacks + i * SLOT_BYTES + GUARD_BYTES, STACK_BYTES,
                        PROT_READ | PROT_WRITE) == 0;
  if (is_ready) return fibers;
  fibers_destroy(fibers);
  return NULL;
}

void fibers_destroy(struct fibers *fibers) {
  if (fibers && fibers->stacks != MAP_FAILED)
    munmap(fibers->stacks, (size_t)fibers->count * SLOT_BYTES);
  free(fibers);
}

static void wait_at_barrier(void *opaque) {
  struct fibers *fibers = opaque;
  swapcontext(&fibers->each[fibers->current].context, &fibers->scheduler);
}

static void run_thread(void) {
  struct fibers *fibers = running;
  struct c_acc_place place = fibers->place;
  place.row = fibers->current / place.threads[0];
  place.x = fibers->current % place.threads[0];
  fibers->kernel->run(&place, place.group[0] + 1, fibers->arguments, NULL);
  fibers->each[fibers->current].has_ended = true;
}

static void prepare(struct fibers *fibers, int thread) {
  struct fiber *fiber = &fibers->each[thread];
  fiber->has_ended = false;
  getcontext(&fiber->context);
  fiber->context.uc_stack.ss_sp = fibers->stacks + (size_t)thread * SLOT_BYTES + GUARD_BYTES;
  fiber->context.uc_stack.ss_size = STACK_BYTES;
  fiber->context.uc_link = &fibers->scheduler;
  makecontext(&fiber->context, run_thread, 0);
}

/* Takes each thread to its next barrier or its end. Returns whether any has not ended. */
static bool run_round(struct fibers *fibers) {
  bool is_any_waiting = false;
  for (fibers->current = 0; fibers->current < fibers->count; ++fibers->current) {
    struct fiber *fiber = &fibers->each[fibers->current];
    if (!fiber->has_ended) swapcontext(&fibers->scheduler, &fiber->context);
    is_any_waiting |= !fiber->has_ended;
  }
  return is_any_waiting;
}

void fibers_run(struct fibers *fibers, const struct c_acc_compiled *kernel,
                const struct c_acc_place *start, int end_group, const void *const *arguments) {
  running = fibers;
  fibers->kernel = kernel;
  fibers->arguments = arguments;
  fibers->place = *start;
  fibers->place.wait = wait_at_barrier;
  fibers->place.scheduler = fibers;
  for (; fibers->place.group[0] < end_group; ++fibers->place.group[0]) {
    for (int thread = 0; thread < fibers->count; ++thread) prepare(fibers, thread);
    while (run_round(fibers)) continue;
  }
}
