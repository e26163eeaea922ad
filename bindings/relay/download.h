/* Copies a matrix that is not distributed into a library's own memory. All that is likely to fail
 * comes first, while the library's matrix is still as it was. */
#ifndef RELAY_DOWNLOAD_H
#define RELAY_DOWNLOAD_H

#include "packing.h"

struct download {
  struct block_list blocks; /* by ascending row and column */
  int64_t *row_starts;      /* in `blocks`: one for each block row, and the end */
  int64_t *offsets;
  struct packing packing;
  bool is_viewing;
  const char *array; /* the view's values */
};

/* Fetches the pattern into a zeroed download, which must be ended even if that fails. */
c_acc_status download_begin(c_bsm_matrix matrix, struct download *download);

/* Copies each block to where the caller has pointed blocks.values, unless that is NULL. If the
 * device fails now, they are filled with NaN, so that the loss cannot go unnoticed. */
c_acc_status download_values(const struct download *download);

/* Ends a download of the matrix, if one was begun, and destroys the matrix. Returns `status` with
 * its message, which the errors of a cleanup on a lost device would otherwise replace. */
c_acc_status download_end(const struct download *download, c_bsm_matrix matrix,
                          c_acc_status status);

#endif
