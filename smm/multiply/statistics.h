#ifndef SMM_STATISTICS_H
#define SMM_STATISTICS_H

#include "kernel_table.h"

void statistics_count(struct row *row, int64_t entries);

/* Logs the statistics, and resets them. */
void statistics_end(void);

/* Returns the first row whose kernel has run a stack. The others follow through used.next. */
const struct row *statistics_first(void);

/* If the row's stacks are mixed, this waits for the device, which counts their flops. */
c_acc_status statistics_describe(const struct row *row, c_smm_statistics *statistics);

#endif
