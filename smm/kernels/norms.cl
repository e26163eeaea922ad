/* Sums the squares of each block's elements. A team of threads takes one block.
 *
 * Besides what element.h needs, the host defines the THREADS in a group and those in a TEAM, and
 * three types: OFFSET of the offsets and lengths, SUM to add up in, and NORM of the results. */
#include "common/architectures.h"
#include "element.h"

typedef OFFSET offset;

#define IN_FLIGHT 8
#define ROW (TEAM % BANKS ? TEAM : BANKS)

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 1)
    smm_norms(C_ACC_GLOBAL const offset *offsets, C_ACC_GLOBAL const offset *lengths,
              C_ACC_GLOBAL const element *data, C_ACC_GLOBAL NORM *norms, int index_base,
              int count) {
  C_ACC_SHARED SUM partial[THREADS / ROW][ROW + 1];
  const int thread = c_acc_thread_index(0), member = thread % TEAM;
  const int first = c_acc_group_index(0) * (THREADS / TEAM),
            block = MIN(first + thread / TEAM, count - 1);
  c_acc_await_previous();
  data = data + offsets[block] + (member - index_base);

  SUM sum = 0;
  NO_UNROLL
  for (offset left = lengths[block] - member; left > 0; left -= IN_FLIGHT * TEAM) {
    element values[IN_FLIGHT];
    UNROLL
    for (int j = 0; j < IN_FLIGHT; ++j)
      values[j] = j * TEAM < left ? data[j * TEAM] : element_zero();
    UNROLL
    for (int j = 0; j < IN_FLIGHT * PARTS; ++j) {
      const SUM part = values[j / PARTS].part[j % PARTS];
      sum += part * part;
    }
    data += IN_FLIGHT * TEAM;
  }
  /* The first threads add up the rows of `partial`, and then the rows of a team. */
  partial[thread / ROW][thread % ROW] = sum;
  c_acc_barrier();
  sum = 0;
  for (int i = 0; i < ROW && thread < THREADS / ROW; ++i) sum += partial[thread][i];
  if (TEAM > ROW) {
    if (thread < THREADS / ROW) partial[thread][ROW] = sum;
    c_acc_barrier();
    for (int i = 1; i < TEAM / ROW && thread == 0; ++i) sum += partial[i][ROW];
  }
  if (thread < THREADS / TEAM && first + thread < count) norms[first + thread] = sum;
}
