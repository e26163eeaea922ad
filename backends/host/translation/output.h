/* Writes tokens and declarations as C, with each variable in the place that the plan gives it. */
#ifndef HOST_OUTPUT_H
#define HOST_OUTPUT_H

#include "tree.h"

#include <stdio.h>

struct output {
  FILE *file;
  bool has_failed; /* glibc does not set ferror when a memory stream cannot grow */
};

__attribute__((format(printf, 2, 3))) void put(struct output *output, const char *format, ...);

/* Copies the source. Each function that uses its thread's place gets the hidden parameters. */
void put_source(struct output *output, const char *text, struct range tokens);

void put_expression(struct output *output, struct range tokens);

/* The variable as an operand. */
void put_variable(struct output *output, const struct variable *variable);

/* The variable's own name in the output, which no other has. */
void put_name(struct output *output, const struct variable *variable);

/* Declares `name`, which may be "" for a cast, with the same type. It leaves out each const, and
 * each restrict too unless `is_restricted`. */
void put_declaration(struct output *output, const struct declaration *declaration, const char *name,
                     bool is_restricted);

/* Declares the variable under its own name, with `suffix` after that. */
void put_definition(struct output *output, const struct variable *variable, const char *suffix);

#endif
