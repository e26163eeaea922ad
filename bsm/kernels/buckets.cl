/* Groups items by a key. Items with a negative key are left out. */
#define KEY_WINDOW 16384
#define KEY_THREADS ROW_THREADS
#include "key_set.h"

/* `counts` starts as zeros. An item's turn is its place within its bucket. */
C_ACC_KERNEL void bsm_count_keys(C_ACC_GLOBAL const int *keys, C_ACC_GLOBAL int *counts,
                                 C_ACC_GLOBAL int *turns, int count) {
  const c_acc_int64 item = c_acc_global_index(0);
  if (item < count && keys[item] >= 0) turns[item] = c_acc_atomic_add_int(&counts[keys[item]], 1);
}

C_ACC_KERNEL void bsm_fill_buckets(C_ACC_GLOBAL const int *keys, C_ACC_GLOBAL const int *turns,
                                   C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL int *items,
                                   int count) {
  const c_acc_int64 item = c_acc_global_index(0);
  if (item < count && keys[item] >= 0) items[starts[keys[item]] + turns[item]] = item;
}

/* A group puts the items of one bucket in ascending order. */
C_ACC_KERNEL void C_ACC_BOUNDS(ROW_THREADS, 1)
    bsm_sort_buckets(C_ACC_GLOBAL const c_acc_int64 *starts, C_ACC_GLOBAL const int *items,
                     C_ACC_GLOBAL int *sorted, int count) {
  C_ACC_SHARED key_memory memory;
  const int first = starts[c_acc_group_index(0)], end = starts[c_acc_group_index(0) + 1];
  int least = count, greatest = 0;
  FOR_EACH_IN_GROUP(at, first, end) {
    least = MIN(least, items[at]);
    greatest = MAX(greatest, items[at]);
  }
  least = c_acc_group_min_int(least, memory.scratch);
  greatest = c_acc_group_max_int(greatest, memory.scratch);
  key_set set = key_set_of(&memory, least, greatest + 1);
  do {
    key_set_open(&set);
    FOR_EACH_IN_GROUP(at, first, end) key_set_add(&set, items[at]);
    key_set_close(&set);
    FOR_EACH_IN_GROUP(at, first, end) {
      if (key_set_covers(&set, items[at]))
        sorted[first + key_set_rank(&set, items[at])] = items[at];
    }
  } while (key_set_has_more(&set));
}
