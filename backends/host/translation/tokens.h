/* The tokens of preprocessed C. */
#ifndef HOST_TOKENS_H
#define HOST_TOKENS_H

#include "arena.h"

#include <stdbool.h>

/* All tokens with the same spelling share one of these. */
struct name {
  const char *text;
  unsigned traits;           /* of the typedef with this name; see declaration.h */
  bool is_array_member;      /* of some struct */
  struct function *function; /* with this name */
  struct variable *variable; /* with this name, where the parser now is */
};

/* Each array of tokens has one with an empty name before its first and after its last. */
struct token {
  struct name *name;
  const char *start;         /* in the source */
  struct variable *variable; /* that it refers to; only the parser's copies know it */
  bool is_write;             /* to that variable */
};

struct range {
  const struct token *first, *end;
};

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="

/* Leaves out directives. */
struct range tokens_read(struct arena *arena, const char *text);

/* Returns room for `count` tokens, all with an empty name. */
struct token *tokens_allocate(struct arena *arena, size_t count);

/* `words` are separated by single spaces. */
bool is(const struct token *token, const char *words);
bool is_identifier(const struct token *token);
bool is_number(const struct token *token);

static inline bool is_empty(struct range range) { return range.first >= range.end; }
static inline size_t length_of(struct range range) { return (size_t)(range.end - range.first); }

/* The token after this one or, if this one opens a bracket, after the bracket's end. */
const struct token *skip(const struct token *token);

/* The bracket that `closing` closes. */
const struct token *opening_of(const struct token *closing);

/* What stands between this bracket and its end. */
struct range inside(const struct token *bracket);

/* The first of the words that is outside all brackets, or else range.end. */
const struct token *find(struct range range, const char *words);

/* Whether one of the words is anywhere in the range. */
bool mentions(struct range range, const char *words);

/* Removes the round brackets that enclose the whole range. */
struct range unwrapped(struct range range);

/* Returns the part of *rest before the first separator outside all brackets, and leaves in *rest
 * the part after it. */
struct range take_until(struct range *rest, const char *separator);

#endif
