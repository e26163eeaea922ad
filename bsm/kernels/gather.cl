/* Copies linked blocks into a message or a storage. The host defines the type, as for element.h. */
#include "source.h"

/* A block goes to its offset plus `shift`. With `places`, that is the offset at its place. The
 * groups along axis 1 share a large block. */
C_ACC_KERNEL void C_ACC_BOUNDS(GROUP_THREADS, 1)
    bsm_gather(C_ACC_GLOBAL const int *rows, C_ACC_GLOBAL const int *columns,
               C_ACC_GLOBAL const c_acc_int64 *links, C_ACC_GLOBAL const element *given_values,
               C_ACC_GLOBAL const int *row_sizes, C_ACC_GLOBAL const int *column_sizes,
               C_ACC_GLOBAL const int *places, C_ACC_GLOBAL const c_acc_int64 *offsets,
               C_ACC_GLOBAL element *values, c_acc_int64 shift, int count, int team_threads) {
  const team mine = team_of(team_threads);
  if (mine.block >= count) return;
  const source from = source_of(given_values, links[mine.block], row_sizes[rows[mine.block]],
                                column_sizes[columns[mine.block]]);
  C_ACC_GLOBAL element *const to =
      values + (offsets[places ? places[mine.block] : mine.block] + shift);
  if (IS_ON_HOST && !from.is_transposed && !from.is_conjugated) {
    for (int at = 0; at < from.length; ++at) to[at] = from.values[at];
    return;
  }
  const int stride = shared_stride(team_threads);
  NO_UNROLL
  for (int first = c_acc_group_index(1) * team_threads + mine.thread; first < from.length;
       first += LOADS_IN_FLIGHT * stride) {
    element loaded[LOADS_IN_FLIGHT];
    load_several(from, first, stride, from.length, loaded);
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i)
      if (first + i * stride < from.length)
        to[first + i * stride] = conjugated_if(from.is_conjugated, loaded[i]);
  }
}
