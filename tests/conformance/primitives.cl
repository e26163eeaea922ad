/* Calls every function of the header. Arrays have rows of ROW values, one for each thread. */
#include "c_acc_primitives.h"

#define ROW 256

/* Row 0 holds the operands, rows 1 to 5 the targets, and rows 6 to 10 get the old values. With a
 * stride of 0, all threads have the same targets. */
#define APPLY(function, rows, targets, index)                                                      \
  rows[(6 + index) * ROW + thread] = function(&targets[index * ROW + thread * stride], rows[thread])
#define APPLY_FOUR(rows, targets, add, set_bits, least, most)                                      \
  APPLY(add, rows, targets, 0), APPLY(set_bits, rows, targets, 1);                                 \
  APPLY(least, rows, targets, 2), APPLY(most, rows, targets, 3)
#define APPLY_ALL(rows, add, set_bits, least, most, swap)                                          \
  APPLY_FOUR(rows, (rows + ROW), add, set_bits, least, most);                                      \
  rows[10 * ROW + thread] = swap(&rows[5 * ROW + thread * stride], 5, rows[thread])

C_ACC_KERNEL void atomics(C_ACC_GLOBAL int *ints, C_ACC_GLOBAL unsigned *uints,
                          C_ACC_GLOBAL c_acc_int64 *longs, C_ACC_GLOBAL c_acc_uint64 *ulongs,
                          C_ACC_GLOBAL int *shared_ints, C_ACC_GLOBAL unsigned *shared_uints,
                          C_ACC_GLOBAL int *has_int64, int stride) {
  C_ACC_SHARED int int_targets[4 * ROW];
  C_ACC_SHARED unsigned uint_targets[4 * ROW];
  const int thread = c_acc_thread_index(0);
  if (thread == 0) *has_int64 = C_ACC_HAS_ATOMIC_INT64;
  APPLY_ALL(ints, c_acc_atomic_add_int, c_acc_atomic_or_int, c_acc_atomic_min_int,
            c_acc_atomic_max_int, c_acc_atomic_compare_swap_int);
  APPLY_ALL(uints, c_acc_atomic_add_uint, c_acc_atomic_or_uint, c_acc_atomic_min_uint,
            c_acc_atomic_max_uint, c_acc_atomic_compare_swap_uint);
#if C_ACC_HAS_ATOMIC_INT64
  APPLY_ALL(longs, c_acc_atomic_add_int64, c_acc_atomic_or_int64, c_acc_atomic_min_int64,
            c_acc_atomic_max_int64, c_acc_atomic_compare_swap_int64);
  APPLY_ALL(ulongs, c_acc_atomic_add_uint64, c_acc_atomic_or_uint64, c_acc_atomic_min_uint64,
            c_acc_atomic_max_uint64, c_acc_atomic_compare_swap_uint64);
#endif
  for (int i = thread; i < 4 * ROW; i += ROW)
    int_targets[i] = shared_ints[ROW + i], uint_targets[i] = shared_uints[ROW + i];
  c_acc_barrier();
  APPLY_FOUR(shared_ints, int_targets, c_acc_shared_atomic_add_int, c_acc_shared_atomic_or_int,
             c_acc_shared_atomic_min_int, c_acc_shared_atomic_max_int);
  APPLY_FOUR(shared_uints, uint_targets, c_acc_shared_atomic_add_uint, c_acc_shared_atomic_or_uint,
             c_acc_shared_atomic_min_uint, c_acc_shared_atomic_max_uint);
  c_acc_barrier();
  for (int i = thread; i < 4 * ROW; i += ROW)
    shared_ints[ROW + i] = int_targets[i], shared_uints[ROW + i] = uint_targets[i];
}

C_ACC_KERNEL void bit_counts(C_ACC_GLOBAL c_acc_uint64 *rows) {
  rows += c_acc_thread_index(0);
  const c_acc_uint64 bits = rows[0];
  rows[1 * ROW] = c_acc_popcount((unsigned)bits);
  rows[2 * ROW] = c_acc_leading_zeros((unsigned)bits);
  rows[3 * ROW] = c_acc_trailing_zeros((unsigned)bits);
  rows[4 * ROW] = c_acc_popcount_64(bits);
  rows[5 * ROW] = c_acc_leading_zeros_64(bits);
  rows[6 * ROW] = c_acc_trailing_zeros_64(bits);
}

/* Each lane asks for the value of its mirror image in the warp. */
C_ACC_KERNEL void warps(C_ACC_GLOBAL c_acc_int64 *rows) {
  C_ACC_SHARED c_acc_int64 passed[ROW];
  const int thread = c_acc_thread_index(1) * c_acc_thread_count(0) + c_acc_thread_index(0);
  const int lane = c_acc_lane_index(), mirror = C_ACC_WARP_THREADS - 1 - lane;
  rows += thread;
  const c_acc_int64 value = rows[0];
  rows[1 * ROW] = C_ACC_HAS_WARP ? C_ACC_WARP_THREADS : -C_ACC_WARP_THREADS;
  rows[2 * ROW] = lane;
  rows[3 * ROW] = c_acc_warp_vote(value < 0);
  rows[4 * ROW] = c_acc_warp_shuffle_int((int)value, mirror);
  rows[5 * ROW] = c_acc_warp_shuffle_int64(value, mirror + C_ACC_WARP_THREADS);
  rows[6 * ROW] = c_acc_warp_shuffle_float(value % 1000, mirror);
#if C_ACC_HAS_DOUBLE
  rows[7 * ROW] = c_acc_warp_shuffle_double(value / 4096, mirror);
#endif
  passed[thread] = value;
  c_acc_warp_barrier();
  rows[8 * ROW] = passed[thread - lane + mirror];
}

#define MOST_THREADS 1024
#define COMBINE(type, rows, scratch, scan, sum, least, most)                                       \
  do {                                                                                             \
    C_ACC_GLOBAL type *const mine = rows + c_acc_thread_index(0);                                  \
    type total;                                                                                    \
    mine[1 * MOST_THREADS] = scan(*mine, scratch, &total);                                         \
    mine[2 * MOST_THREADS] = total;                                                                \
    mine[3 * MOST_THREADS] = sum(*mine, scratch);                                                  \
    mine[4 * MOST_THREADS] = least(*mine, scratch);                                                \
    mine[5 * MOST_THREADS] = most(*mine, scratch);                                                 \
  } while (0)

C_ACC_KERNEL void scans(C_ACC_GLOBAL int *ints, C_ACC_GLOBAL c_acc_int64 *longs,
                        C_ACC_GLOBAL void *doubles) {
  C_ACC_SHARED int for_ints[C_ACC_GROUP_SCRATCH(MOST_THREADS)];
  C_ACC_SHARED c_acc_int64 for_longs[C_ACC_GROUP_SCRATCH(MOST_THREADS)];
  COMBINE(int, ints, for_ints, c_acc_group_scan_int, c_acc_group_sum_int, c_acc_group_min_int,
          c_acc_group_max_int);
  COMBINE(c_acc_int64, longs, for_longs, c_acc_group_scan_int64, c_acc_group_sum_int64,
          c_acc_group_min_int64, c_acc_group_max_int64);
#if C_ACC_HAS_DOUBLE
  C_ACC_SHARED double for_doubles[C_ACC_GROUP_SCRATCH(MOST_THREADS)];
  COMBINE(double, (C_ACC_GLOBAL double *)doubles, for_doubles, c_acc_group_scan_double,
          c_acc_group_sum_double, c_acc_group_min_double, c_acc_group_max_double);
#endif
}
