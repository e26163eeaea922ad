/* Brings a whole matrix into host memory. Of several ranks, the first gets it. */
#ifndef BSM_FILES_FETCH_H
#define BSM_FILES_FETCH_H

#include "c_bsm.h"

#include <stdbool.h>

/* The blocks ascend by row and column. */
struct fetched {
  bool is_here; /* on this rank */
  int64_t blocks, elements;
  int32_t *rows, *columns;
  char *values;
};

/* `fetched` starts as zeros, and is freed even after an error. */
c_acc_status fetch(c_bsm_matrix matrix, const c_bsm_info *info, struct fetched *fetched,
                   c_acc_stream stream);
void fetched_free(const struct fetched *fetched);

#endif
