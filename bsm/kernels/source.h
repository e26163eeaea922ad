/* Reads the elements of a block through its link. */
#ifndef BSM_KERNELS_SOURCE_H
#define BSM_KERNELS_SOURCE_H

#include "reading.h"
#include "team.h"

#ifndef IS_ON_HOST
#  define IS_ON_HOST 0
#endif

enum { LOADS_IN_FLIGHT = 4 };

/* From one of a thread's elements to its next, where the groups along axis 1 share a block. The
 * host does not share blocks, and its compiler must know that to use vectors. */
C_ACC_FUNCTION int shared_stride(int team_threads) {
  return IS_ON_HOST ? 1 : team_threads * c_acc_group_count(1);
}

typedef struct {
  C_ACC_GLOBAL const element *values;
  int height, width; /* as the block is seen */
  int length;        /* 0 for a block of zeros */
  bool is_transposed, is_conjugated;
} source;

C_ACC_FUNCTION source source_of(C_ACC_GLOBAL const element *values, c_acc_int64 link, int height,
                                int width) {
  const c_acc_int64 offset = link & (((c_acc_int64)1 << LINK_CONJUGATED_BIT) - 1);
  const source made = {link < 0 ? values : values + offset,
                       height,
                       width,
                       link < 0 ? 0 : height * width,
                       link >= 0 && (link >> LINK_TRANSPOSED_BIT & 1),
                       link >= 0 && (link >> LINK_CONJUGATED_BIT & 1)};
  return made;
}

/* Loads element `first` and those that follow it at that stride, or zeros from `end` on. It does
 * not conjugate them, since any use of an element would wait for its load. */
C_ACC_FUNCTION void load_several(source from, int first, int stride, int end, element *loaded) {
  end = MIN(end, from.length);
  /* A device predicates each load for free, but the host would branch. */
  if (IS_ON_HOST && !from.is_transposed && first + (LOADS_IN_FLIGHT - 1) * stride < end) {
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) loaded[i] = (from.values + first)[i * stride];
    return;
  }
  int places[LOADS_IN_FLIGHT];
  UNROLL
  for (int i = 0; i < LOADS_IN_FLIGHT; ++i) places[i] = first + i * stride;
  if (from.is_transposed) {
    UNROLL
    for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const int column = (unsigned)places[i] / (unsigned)from.height;
      places[i] = (places[i] - column * from.height) * from.width + column;
    }
  }
  UNROLL
  for (int i = 0; i < LOADS_IN_FLIGHT; ++i)
    loaded[i] = first + i * stride < end ? from.values[places[i]] : element_zero();
}

C_ACC_FUNCTION element conjugated_if(bool conjugates, element value) {
  if (PARTS == 2 && conjugates) value.part[PARTS - 1] = -value.part[PARTS - 1];
  return value;
}

/* A real factor scales each part alone, so that 1 changes nothing even beside an infinity. */
C_ACC_FUNCTION element element_scaled(element factor, element value) {
  if (PARTS == 2 && factor.part[PARTS - 1] != 0) return element_times(factor, value);
  UNROLL
  for (int p = 0; p < PARTS; ++p) value.part[p] *= factor.part[0];
  return value;
}

#endif
