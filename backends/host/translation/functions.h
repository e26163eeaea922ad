/* Finds the functions of a source, and what each of them does, directly or through its calls. */
#ifndef HOST_FUNCTIONS_H
#define HOST_FUNCTIONS_H

#include "declaration.h"

enum {
  USES_PLACE = 1,        /* it needs the hidden parameters that say which thread runs it */
  USES_THREAD = 2,       /* its result may differ between the threads of a group */
  USES_GROUP = 4,        /* it can tell where one group ends and the next begins */
  USES_GLOBAL_INDEX = 8, /* it calls c_acc_global_index */
  USES_BARRIER = 16,
  USES_MEMORY = 32 /* it may read or change more than its arguments */
};

struct function {
  struct declaration result; /* whose name is the function's */
  struct range parameters, body;
  bool is_defined, is_kernel;
  unsigned uses;
  struct function *next;
};

/* Returns the first function of the source. It also tells each name what it stands for. */
struct function *functions_find(struct arena *arena, struct range source);

/* The function that this token calls or declares, or NULL. */
struct function *function_at(const struct token *token);

/* What the call that begins with this token uses, or 0 if none begins here. */
unsigned uses_of_call(const struct token *token);

#endif
