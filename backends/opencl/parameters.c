#include "parameters.h"

#include <string.h>

static bool ends_heading(struct token token) {
  return !token_length(token) || token_is(token, "{") || token_is(token, ";");
}

struct heading heading_at(struct token first) {
  struct heading heading = {first, first, false};
  for (; !ends_heading(heading.end); heading.end = token_next(heading.end))
    heading.has_directives |= token_is_directive(heading.end);
  return heading;
}

/* The parameters are the last brackets of a heading, or of a branch that holds one of several. */
static bool opens_parameters(struct token before, struct token token) {
  if (!token_is(token, "(") || token_is(before, "C_ACC_BOUNDS") ||
      token_is(before, "__attribute__"))
    return false;
  for (token = token_next_outside(token); token_is_directive(token); token = token_next(token))
    if (token_begins_other_branch(token)) return true;
  return ends_heading(token);
}

static struct token list_after(struct heading heading, struct token before) {
  for (struct token token; (token = token_next_outside(before)).start < heading.end.start;
       before = token)
    if (opens_parameters(before, token)) return token;
  return heading.end;
}

static bool has_word_after(const char *text, const char *lead, struct token word) {
  for (const char *at = text; (at = strstr(at, lead)); ++at) {
    const struct token found = token_first(at + strlen(lead), strchrnul(at, '\n'));
    if (token_length(found) == token_length(word) &&
        memcmp(found.start, word.start, (size_t)token_length(word)) == 0)
      return true;
  }
  return false;
}

static bool is_macro(const struct source *source, struct token word) {
  return has_word_after(source->options, "-D", word) ||
         has_word_after(source->text, "define", word);
}

/* Qualifiers may stand before the name, and macros and attributes on either side of it. */
static struct token name_after_star(const struct source *source, struct token star) {
  struct token name = {0};
  for (struct token token = token_next(star); token_is_word(token); token = token_next(token)) {
    if (token_is(token_next(token), "("))
      token = token_closing(token_next(token));
    else if (!name.start || !is_macro(source, token))
      name = token;
  }
  return name;
}

/* The first name of a pointer or an array from `token` on. Its start is NULL if there is none. */
static struct token name_from(const struct source *source, struct token token, struct token list) {
  struct token name = {0};
  for (const char *end = token_closing(list).start; token.start < end && !name.start;) {
    const struct token next = token_next(token);
    if (token_is(token, "*")) name = name_after_star(source, token);
    if (token_is_word(token) && token_is(next, "[")) name = token;
    token = token_is(token, "(") && token_is(next, "*") ? next : token_next_outside(token);
  }
  return name;
}

/* As in x, x[], or (*x)[3]. */
static const char *end_of_declarator(struct token last) {
  const struct token next = token_next(last);
  if (token_is(next, ")") && token_is(token_next(next), "[")) last = next;
  while (token_is(token_next(last), "[")) last = token_closing(token_next(last));
  return last.end;
}

static struct pointer pointer_from(const struct source *source, struct heading heading,
                                   struct token list, struct token token) {
  for (; list.start < heading.end.start;
       list = list_after(heading, list), token = token_next(list)) {
    const struct token name = name_from(source, token, list);
    if (name.start) return (struct pointer){name, end_of_declarator(name), list};
  }
  return (struct pointer){0};
}

struct pointer pointer_first(const struct source *source, struct heading heading) {
  const struct token list = list_after(heading, heading.first);
  return pointer_from(source, heading, list, token_next(list));
}

struct pointer pointer_next(const struct source *source, struct heading heading,
                            struct pointer before) {
  return pointer_from(source, heading, before.list, token_first(before.end, before.name.limit));
}
