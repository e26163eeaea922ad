/* Brings the entries for one C block together, however far apart they are in the stack. This is a
 * counting sort into bins by the offset of C. Several blocks may share a bin, and the order within
 * one is arbitrary: the mixed kernel's window sorts the rest.
 *
 * The stack is cut into segments of `length` entries. GROUPS groups take each. All of them read the
 * whole segment, and each moves the entries of its own THREADS bins.
 *
 * Besides what the headers need, the host defines GROUPS, and the THREADS in a group. */
#include "c_acc_primitives.h"
#include "entry.h"
#include "macros.h"

#define BIN_ELEMENTS 256
#define LOADS 4 /* that a thread has in flight */

/* Neighbouring blocks get neighbouring bins, since they tend to share their A or B. */
C_ACC_FUNCTION void read_bins(int *bins, C_ACC_GLOBAL const entry *entries, int first, int end) {
  const int lowest = c_acc_group_index(0) % GROUPS * THREADS;
  UNROLL
  for (int i = 0; i < LOADS; ++i) {
    const int at = first + i * THREADS;
    const unsigned bin = (unsigned)entries[MIN(at, end - 1)].c / BIN_ELEMENTS % (GROUPS * THREADS);
    bins[i] = at < end ? (int)bin - lowest : THREADS;
  }
}

C_ACC_FUNCTION bool is_own(int bin) { return bin >= 0 && bin < THREADS; }

C_ACC_KERNEL void C_ACC_BOUNDS(THREADS, 1)
    smm_bins(C_ACC_GLOBAL const entry *entries, C_ACC_GLOBAL entry *binned, int count, int length) {
  C_ACC_SHARED int places[THREADS], scratch[C_ACC_GROUP_SCRATCH(THREADS)];
  const int thread = c_acc_thread_index(0);
  const int first = c_acc_group_index(0) / GROUPS * length, end = MIN(first + length, count);
  int bins[LOADS], in_lower_bins = 0, total;

  places[thread] = 0;
  c_acc_barrier();
  for (int at = first + thread; at < end; at += LOADS * THREADS) {
    read_bins(bins, entries, at, end);
    UNROLL
    for (int i = 0; i < LOADS; ++i) {
      in_lower_bins += bins[i] < 0;
      if (is_own(bins[i])) c_acc_shared_atomic_add_int(&places[bins[i]], 1);
    }
  }
  const int start = first + c_acc_group_sum_int(in_lower_bins, scratch);
  places[thread] = start + c_acc_group_scan_int(places[thread], scratch, &total);
  c_acc_barrier();
  for (int at = first + thread; at < end; at += LOADS * THREADS) {
    read_bins(bins, entries, at, end);
    UNROLL
    for (int i = 0; i < LOADS; ++i)
      if (is_own(bins[i]))
        binned[c_acc_shared_atomic_add_int(&places[bins[i]], 1)] = entries[at + i * THREADS];
  }
}
