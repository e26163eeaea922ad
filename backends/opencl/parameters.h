/* Finds the pointer parameters of a kernel, in all branches of the preprocessor. */
#ifndef OPENCL_PARAMETERS_H
#define OPENCL_PARAMETERS_H

#include "tokens.h"

/* Either may define macros. */
struct source {
  const char *text, *options;
};

struct heading {
  struct token first, end; /* `end` is the { or the ; after it, and empty if there is neither */
  bool has_directives;
};

struct heading heading_at(struct token first);

struct pointer {
  struct token name;
  const char *end;   /* after the name and its array bounds; NULL if there is no such parameter */
  struct token list; /* the bracket that opens its list of parameters */
};

struct pointer pointer_first(const struct source *source, struct heading heading);
struct pointer pointer_next(const struct source *source, struct heading heading,
                            struct pointer before);

#endif
