/* Gathers a list of elements into blocks, in the form that c_bsm_set takes fastest. */
#ifndef BSM_FILES_GATHER_H
#define BSM_FILES_GATHER_H

#include "entries.h"

struct gathering {
  /* Finds the block row of a row, or the block column of a column. */
  struct locator {
    int32_t *firsts; /* of each block, and then the total */
    int32_t *blocks; /* that hold rows 0, 1 << shift, 2 << shift and so on, and then the last one */
    int32_t count;
    int shift;
  } locators[AXIS_COUNT];

  int64_t *entry_starts; /* of each block row, and then the end */
  int64_t *offsets;      /* for each block column, that of its block in the current block row */

  int64_t count, elements;
  int64_t *row_starts;
  int32_t *columns;
  void *values;
};

/* Finds the blocks that hold an entry: all but `values`. It sorts the entries by block row, and
 * moves those with a mirror to the upper triangle. The gathering starts as zeros, and is destroyed
 * even after an error. */
c_acc_status gather_blocks(struct entries *entries, const struct sizes sizes[AXIS_COUNT],
                           struct gathering *gathering);

/* Then this sums the entries into `values`, in their order. */
c_acc_status gather_values(const struct entries *entries, struct gathering *gathering);

void gathering_destroy(struct gathering *gathering);

#endif
