/* Ties the names in a kernel to its variables, and notes which variables change. */
#ifndef HOST_SCOPE_H
#define HOST_SCOPE_H

#include "tree.h"

struct scope {
  struct arena *arena;
  struct variable *newest;       /* of those in scope */
  struct variable **end_of_list; /* of all the kernel's variables */
  int frame;                     /* of the function that is being read */
  int numbers;                   /* that have been given to variables, statements and frames */
  struct statement *stepping;    /* the loop whose third clause is being read */
};

/* Adds a variable that no name leads to yet. */
struct variable *scope_add(struct scope *scope, struct declaration declaration);

void scope_bind(struct scope *scope, struct variable *variable);

/* Ends the scope of all variables that were bound after `newest`. */
void scope_end(struct scope *scope, const struct variable *newest);

/* Copies the tokens, and tells each copy the variable that it refers to. */
struct token *scope_resolve(const struct scope *scope, struct range tokens);

/* Notes how a resolved expression uses its variables. */
void scope_note_writes(const struct scope *scope, struct token *first, const struct token *end);

#endif
