/* For the libraries beneath us that end the process if the system denies them a thread, as a limit
 * on processes or on address space can. */
#ifndef COMMON_THREAD_TRIAL_H
#define COMMON_THREAD_TRIAL_H

#include <pthread.h>
#include <stdlib.h>

static inline void *await_end_of_trial(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

/* How many of `count` threads can exist at once. It starts and joins them. */
static inline int try_threads(int count) {
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  pthread_t *threads = malloc((size_t)count * sizeof *threads);
  int started = 0;
  pthread_mutex_lock(&gate);
  while (threads && started < count &&
         pthread_create(&threads[started], NULL, await_end_of_trial, &gate) == 0)
    ++started;
  pthread_mutex_unlock(&gate);
  for (int i = 0; i < started; ++i) pthread_join(threads[i], NULL);
  free(threads);
  return started;
}

#endif
