#ifndef RELAY_COMPARE_H
#define RELAY_COMPARE_H

#include "block_list.h"

struct tolerance {
  double norm;               /* of the difference in one block */
  bool allows_other_pattern; /* an absent block then counts as zeros */
};

/* Compares two results of one shape. If they differ, *is_equal is false, and c_acc_error_message
 * names the first such block. */
c_acc_status compare_results(const struct block_list *ours, const struct block_list *theirs,
                             struct tolerance tolerance, bool *is_equal);

#endif
