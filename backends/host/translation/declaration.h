/* Splits C's declarations, and learns the little about their types that the translation needs. */
#ifndef HOST_DECLARATION_H
#define HOST_DECLARATION_H

#include "tokens.h"

/* The traits of a type. One that has none of the first four is a struct, or is not known. */
enum {
  TYPE_INTEGER = 1,
  TYPE_FLOATING = 2,
  TYPE_POINTER = 4,
  TYPE_ARRAY = 8,
  TYPE_CONSTANT = 16,
  TYPE_NAMED = 32 /* it is that of a typedef */
};

/* In "const double *x = 0", the specifiers are "const double", and the declarator is "*x". */
struct declaration {
  struct range specifiers, declarator;
  const struct token *name; /* or declarator.end, if there is none */
  unsigned traits;
  bool is_array_parameter; /* so the array stands for a pointer */
};

bool starts_type(const struct token *token);

/* Whether an operator after this token has two operands, unlike the * in "(int)*p". */
bool ends_operand(const struct token *token);

/* Takes the specifiers from the start of *rest. */
struct declaration take_specifiers(struct range *rest);

/* Completes what take_specifiers has returned. */
struct declaration with_declarator(struct declaration specified, struct range declarator);

struct declaration parameter_of(struct range tokens);

/* What stands in a function's round brackets; empty if that is "void". */
struct range parameters_in(const struct token *bracket);

#endif
