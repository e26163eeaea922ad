/* Sorts a deterministic stack stably by C. Each group checks a part of the stack, and says in its
 * byte of sorted[0] whether that part is out of order. The first such group then writes the sorted
 * entries, from sorted[1] on. A key holds an entry's c above its index.
 *
 * Besides what the headers need, the host defines the number of GROUPS, the THREADS in each, and
 * INDEX_BITS, the bits of a key's index. */
#include "entry.h"
#include "macros.h"
#include "overlap.h"

C_ACC_FUNCTION bool is_out_of_order(C_ACC_GLOBAL const entry *entries, int first, int end,
                                    C_ACC_LOCAL bool *has_found) {
  const int thread = c_acc_thread_index(0);
  bool has_fallen = false;
  for (int at = MAX(first, 1); at < end; at += 4 * THREADS) {
    UNROLL
    for (int i = 0; i < 4; ++i) {
      const int index = MIN(at + i * THREADS + thread, end - 1);
      has_fallen |= entries[index].c < entries[index - 1].c;
    }
  }
  has_found[thread] = has_fallen;
  for (int others = THREADS; others > 1; others = DIVIDE_UP(others, 32)) {
    const int left = DIVIDE_UP(others, 32);
    c_acc_barrier();
    for (int i = thread + left; thread < left && i < others; i += left) has_fallen |= has_found[i];
    if (thread < left) has_found[thread] = has_fallen;
  }
  c_acc_barrier();
  return has_found[0];
}

/* One layer of a bitonic network in which all comparisons point the same way, so that any count
 * works: a key that is missing would be larger than all, and stay where it is. */
C_ACC_FUNCTION void compare_pairs(C_ACC_GLOBAL c_acc_int64 *keys, int count, int distance,
                                  int flip) {
  for (int pair = c_acc_thread_index(0); pair < count; pair += THREADS) {
    const int low = 2 * pair - (pair & (distance - 1)), high = low ^ flip;
    if (high >= count) continue;
    const c_acc_int64 first = keys[low], second = keys[high];
    if (first > second) keys[low] = second, keys[high] = first;
  }
  c_acc_barrier();
}

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 1)
    smm_order(C_ACC_GLOBAL const entry *entries, C_ACC_GLOBAL entry *sorted,
              C_ACC_GLOBAL c_acc_int64 *keys, int count) {
  C_ACC_SHARED bool has_found[2][THREADS];
  const int thread = c_acc_thread_index(0), group = c_acc_group_index(0);
  const int first = count * group / GROUPS, end = count * (group + 1) / GROUPS;
  overlap_begin(entries);
  const bool is_faulty = is_out_of_order(entries, first, end, has_found[0]);
  c_acc_await_previous(); /* the stack before may have used the same scratch */
  if (thread == 0) ((C_ACC_GLOBAL char *)sorted)[group] = is_faulty;
  if (!is_faulty || is_out_of_order(entries, 0, first, has_found[1])) return;

  for (int i = thread; i < count; i += THREADS)
    keys[i] = (c_acc_int64)entries[i].c << INDEX_BITS | i;
  c_acc_barrier();
  for (int width = 1; width < count; width *= 2)
    for (int distance = width; distance > 0; distance /= 2)
      compare_pairs(keys, count, distance, distance == width ? 2 * width - 1 : distance);
  for (int i = thread; i < count; i += THREADS)
    sorted[1 + i] = entries[keys[i] % (1 << INDEX_BITS)];
}
