/* The stack is switched, and not the thread. A second thread would deadlock in dlopen if the client
 * calls from a library's constructor, and it would not have the caller's thread-local state. */
#include "large_stack.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD_BYTES = 1 << 20 /* since a foreign frame may be far larger than a page */ };

static _Thread_local struct stack { uintptr_t low, high; } current;

/* makecontext can pass only integers. */
static _Thread_local struct call {
  void (*work)(void *context);
  void *context;
  ucontext_t caller;
} * starting;

static void find_threads_stack(void) {
  pthread_attr_t attributes;
  void *low = NULL;
  size_t bytes = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  if (pthread_attr_getstack(&attributes, &low, &bytes) == 0)
    current = (struct stack){(uintptr_t)low, (uintptr_t)low + bytes};
  pthread_attr_destroy(&attributes);
}

/* The client may run on a stack of its own making, such as a coroutine's, whose size is unknown. */
static size_t bytes_left(void) {
  const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  if (!current.high) find_threads_stack();
  return current.low < here && here < current.high ? here - current.low : 0;
}

static void start_call(void) { starting->work(starting->context); }

static bool run_on(void *low, size_t bytes, struct call *call) {
  ucontext_t callee;
  if (getcontext(&callee) != 0) return false;
  callee.uc_stack = (stack_t){.ss_sp = low, .ss_size = bytes};
  callee.uc_link = &call->caller;
  makecontext(&callee, start_call, 0);
  const struct stack callers = current;
  current = (struct stack){(uintptr_t)low, (uintptr_t)low + bytes};
  starting = call;
  const bool has_run = swapcontext(&call->caller, &callee) == 0;
  starting = NULL;
  current = callers;
  return has_run;
}

bool large_stack_run(size_t bytes, void (*work)(void *context), void *context) {
  if (bytes_left() >= bytes) {
    work(context);
    return true;
  }
  const size_t mapped = GUARD_BYTES + bytes;
  char *guard = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED) return false;
  const bool has_run =
      mprotect(guard + GUARD_BYTES, bytes, PROT_READ | PROT_WRITE) == 0 &&
      run_on(guard + GUARD_BYTES, bytes, &(struct call){.work = work, .context = context});
  munmap(guard, mapped);
  return has_run;
}
