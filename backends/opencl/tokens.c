#include "tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_word_letter(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

/* Returns the end of the comment that begins here, or NULL if none does. */
static const char *skip_comment(const char *at) {
  if (at[0] == '/' && at[1] == '/') return at + strcspn(at, "\n");
  if (at[0] != '/' || at[1] != '*') return NULL;
  const char *end = strstr(at + 2, "*/");
  return end ? end + 2 : at + strlen(at);
}

static const char *skip_literal(const char *at) {
  const char quote = *at++;
  while (*at && *at != quote && *at != '\n') at += *at == '\\' && at[1] ? 2 : 1;
  return *at == quote ? at + 1 : at;
}

static const char *skip_directive(const char *at) {
  while (*at && *at != '\n') {
    const char *after_comment = skip_comment(at);
    if (after_comment)
      at = after_comment;
    else if (*at == '"')
      at = skip_literal(at);
    else if (*at == '\\')
      at += 1 + (at[1] == '\r' && at[2] == '\n') + (at[1] != '\0');
    else
      ++at;
  }
  return at;
}

static const char *skip_space(const char *at, const char *limit) {
  while (at < limit) {
    const char *after_comment = skip_comment(at);
    if (!after_comment && !isspace((unsigned char)*at) && *at != '\\') return at;
    at = after_comment ? after_comment : at + 1;
  }
  return limit;
}

struct token token_first(const char *start, const char *limit) {
  const char *at = skip_space(start, limit), *end = at;
  const bool is_in_directive = *limit == '\n';
  while (end < limit && is_word_letter(*end)) ++end;
  if (end == at && at < limit)
    end = *at == '"' || *at == '\''        ? skip_literal(at)
          : *at == '#' && !is_in_directive ? skip_directive(at)
                                           : at + 1;
  return (struct token){at, end < limit ? end : limit, limit};
}

struct token token_next(struct token token) {
  return token_first(token.end, token.limit);
}

struct token token_closing(struct token token) {
  for (int depth = 0; token_length(token); token = token_next(token)) {
    depth +=
        token_is(token, "(") + token_is(token, "[") - token_is(token, ")") - token_is(token, "]");
    if (depth <= 0) break;
  }
  return token;
}

struct token token_directive_name(struct token token) {
  return token_first(token_length(token) && *token.start == '#' ? token.start + 1 : token.end,
                     token.end);
}

bool token_is(struct token token, const char *text) {
  const size_t length = strlen(text);
  return (size_t)token_length(token) == length && memcmp(token.start, text, length) == 0;
}

bool token_is_word(struct token token) {
  return token_length(token) && is_word_letter(*token.start);
}

bool token_begins_other_branch(struct token token) {
  const struct token name = token_directive_name(token);
  return token_is(name, "else") || token_is(name, "elif");
}
