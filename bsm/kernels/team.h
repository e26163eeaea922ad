/* For kernels that go through the elements of blocks. A team of threads takes one block. Its size
 * is a power of two up to GROUP_THREADS, which the host chooses by the sizes of the blocks. */
#ifndef BSM_KERNELS_TEAM_H
#define BSM_KERNELS_TEAM_H

#include "basics.h"
#include "smm/kernels/element.h"

typedef struct {
  c_acc_int64 block; /* it may lie past the last one */
  int thread, threads;
} team;

C_ACC_FUNCTION team team_of(int threads) {
  const team mine = {c_acc_global_index(0) >> c_acc_trailing_zeros(threads),
                     c_acc_thread_index(0) & (threads - 1), threads};
  return mine;
}

C_ACC_FUNCTION element element_plus(element x, element y) {
  UNROLL
  for (int p = 0; p < PARTS; ++p) x.part[p] += y.part[p];
  return x;
}

#endif
