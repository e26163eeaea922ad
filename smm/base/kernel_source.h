/* A kernel's source is a list of constants, followed by one file of smm/kernels. */
#ifndef SMM_KERNEL_SOURCE_H
#define SMM_KERNEL_SOURCE_H

#include "common/type.h"

/* Lines of #define. A kernel has about 30 of them. */
struct constants {
  char text[2048];
  size_t length;
};

/* Starts the list with what every kernel needs: its element and offset types, and its THREADS. */
void constants_start(struct constants *constants, c_smm_type type, bool has_wide_offsets,
                     int threads);

void define(struct constants *constants, const char *name, int value);
void define_word(struct constants *constants, const char *name, const char *word);

/* Ends the list with an include of `file`, and resolves that. The caller frees *text. */
c_acc_status kernel_source_text(struct constants *constants, const char *file, const char **text);

#endif
