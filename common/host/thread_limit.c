#include "thread_limit.h"

#include "c_acc.h"
#include "common/arithmetic.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

/* A thread counts against a limit for a moment after it has ended, and OpenMP ends and starts
 * threads whenever the size of a team changes. */
enum { TRIED_PER_HELPER = 2 };

static void *await_release(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

/* How many of `count` threads can exist at once. */
static int try_threads(int count) {
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  pthread_t *threads = malloc((size_t)count * sizeof *threads);
  int started = 0;
  pthread_mutex_lock(&gate);
  while (threads && started < count &&
         pthread_create(&threads[started], NULL, await_release, &gate) == 0)
    ++started;
  pthread_mutex_unlock(&gate);
  for (int i = 0; i < started; ++i) pthread_join(threads[i], NULL);
  free(threads);
  return started;
}

int thread_limit_allows(int wanted) {
  static _Thread_local int helpers; /* OpenMP keeps a pool for each thread that starts teams */
  static _Thread_local bool was_denied;
  if (wanted - 1 > helpers && !was_denied) {
    const int granted = try_threads(TRIED_PER_HELPER * (wanted - 1)) / TRIED_PER_HELPER;
    helpers = MAX(helpers, granted);
    was_denied = granted < wanted - 1;
    if (was_denied) c_acc_log(1, "the system allows %d of %d threads", helpers + 1, wanted);
  }
  return MIN(wanted, helpers + 1);
}
