/* Reduces a vector in two launches. In the first, each group takes every so many chunks and leaves
 * a tally. In the second, one group joins those. A launch with one group stores the result itself.
 * There are no atomics, so the order of the operations depends only on `n` and the grid.
 *
 * Besides what element.h needs, the host defines the THREADS in a group, a power of two. */
#include "tally.h"

#define IN_FLIGHT (VECTOR_THREAD_BYTES / ELEMENT_BYTES)
#define CHUNK (IN_FLIGHT * THREADS)

C_ACC_FUNCTION tally tally_chunks(int reduction, C_ACC_GLOBAL const element *x,
                                  C_ACC_GLOBAL const element *y, c_acc_int64 n, c_acc_int64 incx,
                                  c_acc_int64 incy) {
  tally found = tally_of_nothing(reduction);
  NO_UNROLL
  for (c_acc_int64 first = (c_acc_int64)c_acc_group_index(0) * CHUNK + c_acc_thread_index(0);
       first < n; first += (c_acc_int64)c_acc_group_count(0) * CHUNK) {
    const int left = (int)MIN(n - first, CHUNK);
    element xs[IN_FLIGHT], ys[IN_FLIGHT];
    /* Past the end a thread loads its first element again, since a branch would split the loads. */
    UNROLL
    for (int j = 0; j < IN_FLIGHT; ++j) {
      const c_acc_int64 i = first + (j * THREADS < left ? j * THREADS : 0);
      xs[j] = x[i * incx];
      ys[j] = takes_y(reduction) ? y[i * incy] : xs[j];
    }
    /* That element changes no maximum. For a sum it becomes zero. */
    UNROLL
    for (int j = 0; j < IN_FLIGHT; ++j) {
      if (j * THREADS >= left && !takes_greatest(reduction)) xs[j] = ys[j] = element_zero();
      found = tally_add(reduction, found, xs[j], ys[j]);
    }
  }
  return found;
}

/* `pass` is the reduction itself, or REDUCE_TALLIES, for which `n` counts the tallies. */
C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, REDUCING_GROUPS)
    smm_reduce(C_ACC_GLOBAL const element *x, C_ACC_GLOBAL const element *y,
               C_ACC_GLOBAL tally *tallies, C_ACC_GLOBAL real *result, c_acc_int64 n,
               c_acc_int64 incx, c_acc_int64 incy, int reduction, int pass) {
  C_ACC_SHARED tally of_threads[THREADS];
  const int thread = c_acc_thread_index(0);
  c_acc_await_previous();
  c_acc_admit_next();

  tally found = tally_of_nothing(reduction);
#define RUN(which)                                                                                 \
  if (pass == (which) && (PARTS == 1 ? (which) != REDUCE_DOT : (which) < REDUCE_MAXIMUM))          \
    found = tally_chunks(which, x, y, n, incx, incy);
  FOR_EACH_REDUCTION(RUN)
  if (pass == REDUCE_TALLIES)
    for (int i = thread; i < n; i += THREADS) found = tally_join(reduction, found, tallies[i]);

  of_threads[thread] = found;
  for (int step = THREADS / 2; step > 0; step /= 2) {
    c_acc_barrier();
    if (thread < step)
      of_threads[thread] = tally_join(reduction, of_threads[thread], of_threads[thread + step]);
  }
  if (thread > 0) return;
  if (c_acc_group_count(0) == 1)
    tally_store_result(reduction, of_threads[0], result);
  else
    tallies[c_acc_group_index(0)] = of_threads[0];
}
