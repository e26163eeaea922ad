/* Resolves a kernel's #include lines at run time, from files that were embedded in the library. */
#ifndef COMMON_KERNEL_TEXT_H
#define COMMON_KERNEL_TEXT_H

#include "c_acc.h"

#include <stdbool.h>

/* A set is an array of these that ends with a NULL name. The CMake function c_acc_embed_set makes
 * one, in which each name is the file's path from the top of the tree. */
struct kernel_file {
  const char *name, *text;
};

/* Copies `text`, and replaces each #include of a file of the set by that file's text, recursively.
 * A name is looked up in the folder of the file that includes it, and then from the top of the
 * tree. Other includes stay as they are. Added #line directives make a compiler's log name the
 * original file and line; `text` itself is called "source".
 *
 * Conditions are left to the compiler. A file with an include guard is left out where it is certain
 * to have been included before, so nothing but the file itself may define or undefine its guard.
 *
 * The caller frees *resolved. */
c_acc_status kernel_text_resolve(const char *text, const struct kernel_file *files,
                                 char **resolved);

/* Whether a line is an #include or an #include_next, in any branch. */
bool kernel_text_has_include(const char *text);

#endif
