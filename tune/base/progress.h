/* Tells on standard error what a long run is doing, also while one call lasts. A terminal gets one
 * line that is kept up to date, and a log a line every few seconds. A short run prints nothing. */
#ifndef TUNE_PROGRESS_H
#define TUNE_PROGRESS_H

#include "c_bsm.h"

/* The first call starts the clock. */
void progress_set(const char *format, ...) C_ACC_PRINTF(1, 2);

/* For c_bsm_solver. */
int progress_of_iteration(const c_bsm_iteration *iteration, void *context);

/* Stops the reports, and clears the terminal's line for other output. */
void progress_end(void);

/* Like must(), but an error gets a line of its own. */
void progress_must(c_acc_status status);

#endif
