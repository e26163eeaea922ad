#include "tokens.h"

#include <search.h>
#include <string.h>

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/* Not by isalpha, which depends on the locale. */
static bool is_letter(char letter) {
  return ((letter | ' ') >= 'a' && (letter | ' ') <= 'z') || letter == '_' || letter == '$' ||
         letter == '\\' || (unsigned char)letter >= 0x80;
}

static const char *skip_blanks(const char *at) {
  for (at += strspn(at, " \t\r\n\f\v"); *at == '#'; at += strspn(at, " \t\r\n\f\v"))
    at += strcspn(at, "\n");
  return at;
}

static const char *end_of_sign(const char *at) {
  static const char *const long_signs[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                           "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                           "*=",  "/=",  "%=",  "&=", "|=", "^=", NULL};
  for (const char *const *sign = long_signs; *sign; ++sign)
    if (strncmp(at, *sign, strlen(*sign)) == 0) return at + strlen(*sign);
  return at + 1;
}

static const char *end_of_token(const char *at) {
  const char first = *at;
  if (is_letter(first)) {
    while (is_letter(*at) || is_digit(*at)) ++at;
  } else if (is_digit(at[first == '.'])) {
    while (is_letter(*at) || is_digit(*at) || *at == '.' ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
      ++at;
  } else if (first == '"' || first == '\'') {
    for (++at; *at && *at != first && *at != '\n';) at += *at == '\\' && at[1] ? 2 : 1;
    at += *at == first;
  } else {
    at = end_of_sign(at);
  }
  return at;
}

struct token *tokens_allocate(struct arena *arena, size_t count) {
  struct token *tokens = arena_allocate(arena, count + 2, sizeof *tokens);
  struct name *nothing = NEW(arena, struct name);
  nothing->text = "";
  for (size_t i = 0; i < count + 2; ++i) tokens[i].name = nothing;
  return tokens + 1;
}

struct range tokens_read(struct arena *arena, const char *text) {
  size_t count = 0;
  for (const char *at = skip_blanks(text); *at; at = skip_blanks(end_of_token(at))) ++count;
  struct token *const first = tokens_allocate(arena, count), *token = first;
  struct name *unused = arena_allocate(arena, count, sizeof *unused);
  char *spelling = arena_allocate(arena, strlen(text) + count + 1, 1);

  struct hsearch_data names = {0};
  if (!hcreate_r(count + count / 4 + 1, &names)) give_up(arena, NULL);
  for (const char *at = skip_blanks(text); *at; ++token) {
    const size_t length = (size_t)(end_of_token(at) - at);
    ENTRY *entry = NULL;
    hsearch_r((ENTRY){memcpy(spelling, at, length), unused}, ENTER, &entry, &names);
    if (entry->data == unused) unused++->text = spelling;
    *token = (struct token){entry->data, .start = at};
    spelling += length + 1;
    at = skip_blanks(at + length);
  }
  hdestroy_r(&names);
  return (struct range){first, token};
}

bool is(const struct token *token, const char *words) {
  const char *text = token->name->text;
  const size_t length = strlen(text);
  for (const char *at = words; length && (at = strstr(at, text)); ++at)
    if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
  return false;
}

bool is_identifier(const struct token *token) { return is_letter(*token->name->text); }

bool is_number(const struct token *token) {
  const char *text = token->name->text;
  return is_digit(text[*text == '.']);
}

static int change_of_depth(const struct token *token) {
  const char sign = *token->name->text;
  return (sign == '(' || sign == '[' || sign == '{') - (sign == ')' || sign == ']' || sign == '}');
}

const struct token *skip(const struct token *token) {
  for (int depth = 0; *token->name->text;)
    if ((depth += change_of_depth(token++)) <= 0) break;
  return token;
}

const struct token *opening_of(const struct token *closing) {
  for (int depth = 0; *closing->name->text && (depth += change_of_depth(closing)) < 0;) --closing;
  return closing;
}

struct range inside(const struct token *bracket) {
  const struct token *end = skip(bracket) - 1;
  return end > bracket ? (struct range){bracket + 1, end} : (struct range){bracket, bracket};
}

const struct token *find(struct range range, const char *words) {
  for (const struct token *at = range.first; at < range.end; at = skip(at))
    if (is(at, words)) return at;
  return range.end;
}

bool mentions(struct range range, const char *words) {
  for (const struct token *at = range.first; at < range.end; ++at)
    if (is(at, words)) return true;
  return false;
}

struct range unwrapped(struct range range) {
  while (!is_empty(range) && is(range.first, "(") && skip(range.first) == range.end)
    range = inside(range.first);
  return range;
}

struct range take_until(struct range *rest, const char *separator) {
  const struct range part = {rest->first, find(*rest, separator)};
  rest->first = part.end + (part.end < rest->end);
  return part;
}
