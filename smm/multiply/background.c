#include "background.h"

#include <signal.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct row *first, **end = &first;
static pthread_t thread;
static bool is_working;
static bool must_join;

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

/* Needs the lock. */
static void start_thread(void) {
  if (must_join) pthread_join(thread, NULL);
  sigset_t all, callers; /* the client's signals are not for this thread */
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  is_working = pthread_create(&thread, NULL, work, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  must_join = is_working;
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
  pthread_mutex_lock(&lock);
  first = NULL;
  end = &first;
  pthread_mutex_unlock(&lock);
  if (must_join) pthread_join(thread, NULL);
  must_join = false;
}
