#include "first_compilation.h"

#include "exit.h"
#include "signal_handlers.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { PAUSE_MICROSECONDS = 50, MOST_ROUNDS = 1 << 16 /* which bounds the memory they take */ };

static atomic_bool has_begun, has_ended;
static pthread_t watcher;
static _Thread_local bool has_watcher;

static void *watch(void *unused) {
  for (int round = 0; round < MOST_ROUNDS && !has_ended; ++round) {
    exit_renew_handler();
    signal_handlers_restore();
    usleep(PAUSE_MICROSECONDS);
  }
  return unused;
}

void first_compilation_begin(void) {
  if (atomic_exchange(&has_begun, true)) return;
  sigset_t all, callers; /* the client's signals are not for this thread */
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  has_watcher = pthread_create(&watcher, NULL, watch, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

void first_compilation_end(void) {
  if (!has_watcher) return;
  has_ended = true;
  pthread_join(watcher, NULL);
  has_watcher = false;
}
