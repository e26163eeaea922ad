/* The tokens of a source that has not been preprocessed. */
#ifndef OPENCL_TOKENS_H
#define OPENCL_TOKENS_H

#include <stdbool.h>

/* A word, a literal, one sign, or a whole directive. It is empty where the text ends. */
struct token {
  const char *start, *end;
  const char *limit; /* the end of the text, or of the directive that holds the token */
};

/* The first token between the two. */
struct token token_first(const char *start, const char *limit);
struct token token_next(struct token token);

/* The bracket that closes the one that `token` opens, or `token` itself if it opens none. */
struct token token_closing(struct token token);

/* The name of a directive, such as `define`, from which its other tokens can be reached. It is
 * empty if the token is no directive. */
struct token token_directive_name(struct token token);

bool token_is(struct token token, const char *text);
bool token_is_word(struct token token);
bool token_begins_other_branch(struct token token);

static inline int token_length(struct token token) { return (int)(token.end - token.start); }

static inline bool token_is_directive(struct token token) {
  return token_length(token_directive_name(token));
}

static inline struct token token_next_outside(struct token token) {
  return token_next(token_closing(token));
}

#endif
