/* Writes the statements of a planned kernel as C for a whole group, with the macros of loops.h. */
#ifndef HOST_EMIT_H
#define HOST_EMIT_H

#include "output.h"

void emit_body(struct output *output, const struct kernel_tree *kernel);

#endif
