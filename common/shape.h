#ifndef COMMON_SHAPE_H
#define COMMON_SHAPE_H

#include "c_bsm.h"

/* For a matrix like the one that `info` describes, but of this process alone. */
static inline c_bsm_shape shape_from(const c_bsm_info *info) {
  return (c_bsm_shape){.size = sizeof(c_bsm_shape),
                       .block_rows = info->block_rows,
                       .block_columns = info->block_columns,
                       .row_sizes = info->row_sizes,
                       .column_sizes = info->column_sizes,
                       .type = info->type,
                       .symmetry = info->symmetry};
}

#endif
