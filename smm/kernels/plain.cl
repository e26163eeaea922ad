/* The plain kernel, which says what the fast ones must compute and stands behind them. One serves
 * all shapes: job.teams groups take a share of the stack, and each thread some elements of C.
 *
 * Besides what the headers need, the host defines the THREADS in a group. */
#include "element.h"
#include "share.h"

C_ACC_KERNEL void smm_plain(C_ACC_GLOBAL const entry *entries, C_ACC_GLOBAL const entry *sorted,
                            C_ACC_GLOBAL const element *a, C_ACC_GLOBAL const element *b,
                            C_ACC_GLOBAL element *c, element alpha, work job,
                            C_ACC_GLOBAL void *counters) {
  const int index = c_acc_group_index(0) / job.teams;
  const int thread = c_acc_group_index(0) % job.teams * THREADS + c_acc_thread_index(0);
  const share mine = share_at(entries, sorted, job, index);
  for (int at = mine.first; at < mine.end; ++at) {
    const task now = task_of(mine.entries[at], job);
    const int m = now.m, n = now.n, depth = now.k;
    if (thread == 0) count_products(counters, index, (c_acc_int64)(m * n) * depth);
    for (int i = thread; i < m * n && depth > 0; i += job.teams * THREADS) {
      element sum = element_zero();
      NO_UNROLL
      for (int k = 0; k < depth; ++k) {
        const element term =
            element_times((a + now.a)[i % m + k * m - job.index_base],
                          (b + now.b)[B_INDEX(k, i / m, n, depth) - job.index_base]);
        for (int p = 0; p < PARTS; ++p) sum.part[p] += term.part[p];
      }
      element_add_atomically(c + now.c + (i - job.index_base), element_times(alpha, sum));
    }
  }
}
