/* Which devices the ranks of a node spread over: the GPUs with FP64 or, if there is none, the
 * devices of the same kind as the first. */
#ifndef COMMON_DEVICE_CHOICE_H
#define COMMON_DEVICE_CHOICE_H

#include "c_acc.h"
#include "try.h"

#include <stdbool.h>

static inline bool is_gpu_with_fp64(const c_acc_device_info *info) {
  const uint64_t needed = C_ACC_FEATURE_DOUBLE | C_ACC_FEATURE_ATOMIC_DOUBLE;
  return info->kind == C_ACC_DEVICE_GPU && (info->features & needed) == needed;
}

/* Counts the suited ones among `count` devices. If there is one with the number `place` among them,
 * sets `device` to it. */
static inline c_acc_status find_suited_device(c_acc_status (*query)(int, c_acc_device_info *),
                                              int count, int place, int *device, int *suited) {
  c_acc_device_info first, info;
  TRY(query(0, &first));
  *suited = 0;
  for (int needs_fp64 = 1; needs_fp64 >= 0 && !*suited; --needs_fp64) {
    for (int i = 0; i < count; ++i) {
      TRY(query(i, &info));
      const bool suits = needs_fp64 ? is_gpu_with_fp64(&info) : info.kind == first.kind;
      if (suits && (*suited)++ == place) *device = i;
    }
  }
  return C_ACC_SUCCESS;
}

#endif
