/* A kernel as a tree of statements, into which all functions with barriers have been inlined.
 * parse.c builds it, plan.c decides how a group runs it, and emit.c writes that as C. */
#ifndef HOST_TREE_H
#define HOST_TREE_H

#include "functions.h"

/* Where a variable lives. */
enum storage {
  IN_LOOP,    /* it is an ordinary variable inside one loop over threads */
  PER_THREAD, /* it outlives such a loop, so it is an array with an element for each thread */
  IN_GROUP,   /* all threads would have the same value, so there is only one */
  RECOMPUTED, /* each use is replaced by its initial value */
  COUNTER,    /* it counts a strided loop, and only the first thread's value is kept */
  SHARED,     /* it is in shared memory */
  ENUMERATOR
};

/* How a value differs between the threads that run together. */
enum spread {
  UNIFORM,
  CONSECUTIVE, /* it is an integer that grows by one with each thread along x, unless it wraps */
  VARYING
};

struct variable {
  struct declaration declaration;
  struct range value; /* the initial one; may be empty */
  int number;
  struct statement *scope; /* a block, or the `for` loop that declares it */
  bool is_written;         /* anywhere but in that loop's third clause */
  bool is_pointed_to;
  bool is_exposed; /* it may be written through a pointer */
  bool continues_enumeration;
  int frame; /* tells the inlined functions apart */
  struct variable *shadowed, *older_in_scope, *next;

  /* The plan. */
  enum storage storage;
  enum spread spread;
  bool varies;          /* although its initial value does not */
  size_t expanded_size; /* in tokens, if it is recomputed */
  int loop;             /* over threads, in which it is declared */
};

enum kind {
  BLOCK,       /* children: any */
  DECLARATION, /* of `variable` */
  EXPRESSION,
  IF,     /* `expression` is the condition; children: a block, and perhaps one for the `else` */
  LOOP,   /* `expression` is the condition, or empty; children: the body, and a block that follows
             each pass */
  SWITCH, /* child: the body */
  LABEL,  /* of a switch */
  LEAVE,  /* goes to the end of `target`: a break, a continue or a return */
  BARRIER
};

/* Who runs a statement. */
enum level {
  BY_THREAD, /* each thread runs all of it, inside a loop over threads */
  BY_GROUP,  /* the group runs it once, and its children have levels of their own */
  NARROWED,  /* likewise, but its comparison cuts the range of threads that run the children */
  MASKED,    /* likewise, but its condition is tested for each thread, which may have to sit out */
  BY_NOBODY  /* it is a declaration that needs no code */
};

struct statement {
  enum kind kind;
  int number, depth;
  struct range expression;
  bool is_negated;           /* the condition is !expression */
  struct variable *variable; /* for a loop: the only one that its first clause declares, or NULL */
  struct statement *target;
  bool has_barrier, is_target;
  bool holds_rest; /* it is the block that followed an "if (...) return" or continue */
  struct statement *parent, *first, *last, *next;

  /* The plan. */
  enum level level;
  bool is_confined;   /* to a loop over threads, since nothing is gained by the group running it */
  bool is_left_early; /* by some threads, which then sit out until its end */
  bool loses_threads; /* that leave it for the end of a statement around it */
  bool is_final;      /* for a LEAVE: no other loop over threads comes before the target's end */
};

struct kernel_tree {
  const struct function *function;
  struct statement *body;
  struct variable *variables; /* the parameters come first */
  int parameter_count;
  bool has_masks;
};

/* The statement after `at` in a walk through `root`, which visits parents before their children. */
static inline struct statement *walk(const struct statement *root, const struct statement *at) {
  if (at->first) return at->first;
  while (at != root && !at->next) at = at->parent;
  return at == root ? NULL : at->next;
}

/* The expression of any statement. A declaration's is the initial value. */
static inline struct range expression_of(const struct statement *statement) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a declaration has its variable */
  return statement->kind == DECLARATION ? statement->variable->value : statement->expression;
}

#endif
