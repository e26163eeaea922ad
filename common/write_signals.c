#include "write_signals.h"

#include "arithmetic.h"

#include <errno.h>
#include <time.h>

static const int numbers[] = {SIGPIPE, SIGXFSZ};

/* Leaves out those that `left_out` has, unless that is NULL. */
static sigset_t signal_set(const sigset_t *left_out) {
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < COUNT_OF(numbers); ++i)
    if (!left_out || !sigismember(left_out, numbers[i])) sigaddset(&set, numbers[i]);
  return set;
}

struct write_signals write_signals_block(void) {
  const sigset_t both = signal_set(NULL);
  struct write_signals blocked;
  pthread_sigmask(SIG_BLOCK, &both, &blocked.callers_mask);
  sigpending(&blocked.pending_before);
  return blocked;
}

void write_signals_unblock(const struct write_signals *blocked) {
  const int cause = errno;
  const sigset_t ours = signal_set(&blocked->pending_before);
  while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0) continue;
  pthread_sigmask(SIG_SETMASK, &blocked->callers_mask, NULL);
  errno = cause;
}
