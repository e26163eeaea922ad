/* A kernel's source is a list of constants, followed by one embedded file. */
#ifndef COMMON_KERNEL_CONSTANTS_H
#define COMMON_KERNEL_CONSTANTS_H

#include "kernel_text.h"
#include "type.h"

/* Lines of #define. A kernel has about 30 of them. With a length of zero, the list is empty. */
struct constants {
  char text[2048];
  size_t length;
};

void define(struct constants *constants, const char *name, int value);
void define_word(struct constants *constants, const char *name, const char *word);

/* Defines what smm/kernels/element.h needs. */
void define_element(struct constants *constants, c_smm_type type);

/* Ends the list with an include of the file, and resolves that. The caller frees *text. */
c_acc_status constants_include(struct constants *constants, const char *folder, const char *file,
                               const struct kernel_file *files, const char **text);

#endif
