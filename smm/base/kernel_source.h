/* A kernel's source is a list of constants, followed by one file of smm/kernels. */
#ifndef SMM_KERNEL_SOURCE_H
#define SMM_KERNEL_SOURCE_H

#include "common/kernel_constants.h"

/* Starts the list with what every kernel needs: its element and offset types, and its THREADS. */
void constants_start(struct constants *constants, c_smm_type type, bool has_wide_offsets,
                     int threads);

/* Ends the list with an include of `file`, and resolves that. The caller frees *text. */
c_acc_status kernel_source_text(struct constants *constants, const char *file, const char **text);

#endif
