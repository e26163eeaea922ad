/* Reads a kernel into a tree. */
#ifndef HOST_PARSE_H
#define HOST_PARSE_H

#include "scope.h"

/* `scope` may have served earlier kernels, so that no number is given twice. This gives up on what
 * the tree cannot hold. It does not look for errors, which the compiler finds in the source. */
struct kernel_tree parse_kernel(struct scope *scope, const struct function *kernel);

#endif
