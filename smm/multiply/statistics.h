#ifndef SMM_STATISTICS_H
#define SMM_STATISTICS_H

#include "kernel_table.h"

void statistics_count(struct row *row, int64_t entries);

/* Logs them, and forgets them. */
void statistics_end(void);

/* The rows that have run a stack follow each other by next_used. */
const struct row *statistics_first(void);

/* Blocks for the device if the row's stacks are mixed. */
c_acc_status statistics_describe(const struct row *row, c_smm_statistics *statistics);

#endif
