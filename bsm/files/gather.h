/* Gathers a list of elements into blocks, in the form that c_bsm_set takes fastest. */
#ifndef BSM_FILES_GATHER_H
#define BSM_FILES_GATHER_H

#include "entries.h"

struct gathering {
  /* Finds the block row of a row, or the block column of a column. */
  struct locator {
    int32_t *firsts; /* of each block, and then the total */
    int32_t *blocks; /* that hold rows 0, 1 << shift, 2 << shift and so on, and then the last one */
    int shift;
  } locators[AXIS_COUNT];

  /* A hash table of the blocks, with 1 << bits slots. */
  struct slot {
    uint64_t key; /* place_key + 1; 0 if the slot is empty */
    int64_t offset;
  } * slots;
  int bits;

  int64_t count, elements;
  int32_t *rows, *columns;
  void *values;
};

/* Finds the blocks that hold an entry, and so `count` and `elements`. With a mirror they are those
 * of the upper triangle. The gathering starts as zeros, and is destroyed even after an error. */
c_acc_status gather_blocks(const struct entries *entries, const struct sizes sizes[AXIS_COUNT],
                           struct gathering *gathering);

/* Then this sums the entries into `values`, in their order. */
c_acc_status gather_values(const struct entries *entries, struct gathering *gathering);

void gathering_destroy(struct gathering *gathering);

#endif
