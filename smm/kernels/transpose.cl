/* Transposes blocks in place. A group reads whole blocks into shared
 * memory and writes them back, both in the order of memory. An odd HEIGHT there keeps the threads
 * of the second pass in different banks.
 *
 * Besides what element.h needs, the host defines the blocks' shape M by N, the offsets' type
 * OFFSET, the THREADS in a group, and the BLOCKS that it takes. */
#include "element.h"

typedef OFFSET offset;

#define HEIGHT (M | 1)
#define IN_FLIGHT 8

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 1)
    smm_transpose(C_ACC_GLOBAL const offset *offsets, C_ACC_GLOBAL element *data, int index_base,
                  int count) {
  C_ACC_SHARED_BUFFER(element, shared);
  const int first = c_acc_group_index(0) * BLOCKS;
  const unsigned elements = MIN(BLOCKS, count - first) * M * N, thread = c_acc_thread_index(0);
  offsets += first;
  data -= index_base;
  c_acc_await_previous();

  NO_UNROLL
  for (unsigned at = thread; at < elements; at += IN_FLIGHT * THREADS) {
    element values[IN_FLIGHT];
    UNROLL
    for (int j = 0; j < IN_FLIGHT; ++j) {
      const unsigned i = MIN(at + j * THREADS, elements - 1);
      values[j] = (data + offsets[BLOCKS == 1 ? 0 : i / (M * N)])[i % (M * N)];
    }
    UNROLL
    for (int j = 0; j < IN_FLIGHT; ++j) {
      const unsigned i = at + j * THREADS;
      if (i < elements) shared[i + i / M * (HEIGHT - M)] = values[j];
    }
  }
  c_acc_barrier();
  for (unsigned i = thread; i < elements; i += THREADS) {
    const unsigned block = BLOCKS == 1 ? 0 : i / (M * N), within = i % (M * N);
    (data + offsets[block])[within] = shared[(block * N + within % N) * HEIGHT + within / N];
  }
}
