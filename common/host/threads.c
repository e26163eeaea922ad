#include "threads.h"

#include "thread_limit.h"

#include <stdatomic.h>
#ifdef _OPENMP
#  include <omp.h>
#endif

static atomic_int running_jobs;

int threads_enter(double shares) {
  int most = 1;
  if (running_jobs++ > 0) return most;
#ifdef _OPENMP
  if (!omp_in_parallel()) most = omp_get_max_threads();
#endif
  return thread_limit_allows(shares >= most ? most : shares >= 2 ? (int)shares : 1);
}

void threads_leave(void) { --running_jobs; }
