#include "background.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct row *first, **end = &first;
static pthread_t thread;
static bool is_working;
static _Atomic pid_t threads_process; /* 0 if there is none to join; a forked child has none */

static struct row *take_next(void) {
  pthread_mutex_lock(&lock);
  struct row *row = first;
  if (row) first = row->next_deferred;
  if (!first) end = &first;
  is_working = row;
  pthread_mutex_unlock(&lock);
  return row;
}

static void *work(void *unused) {
  for (struct row *row; (row = take_next());)
    if (row_build(row, false) != C_ACC_SUCCESS)
      c_acc_log(1, "in the background: %s", c_acc_error_message());
  return unused;
}

/* A program that exits without finalize must not tear the compiler down under the thread. */
static void stop_at_exit(void) { atexit(background_stop); }

/* Needs the lock. */
static void start_thread(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, stop_at_exit);
  if (threads_process == getpid()) pthread_join(thread, NULL);
  sigset_t all, callers; /* the client's signals are not for this thread */
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  is_working = pthread_create(&thread, NULL, work, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  threads_process = is_working ? getpid() : 0;
}

void background_build(struct row *row) {
  if (atomic_exchange(&row->is_deferred, true)) return;
  pthread_mutex_lock(&lock);
  *end = row;
  end = &row->next_deferred;
  if (!is_working) start_thread();
  pthread_mutex_unlock(&lock);
}

void background_stop(void) {
  const pid_t owner = atomic_exchange(&threads_process, 0);
  if (owner && owner != getpid()) return;
  pthread_mutex_lock(&lock);
  first = NULL;
  end = &first;
  pthread_mutex_unlock(&lock);
  if (owner) pthread_join(thread, NULL);
}
