#include "signature.h"

#include "c_acc.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A word, a literal or one sign. It is empty at the end of the text. */
struct token {
  const char *start;
  int length;
};

static const char *end_of(struct token token) { return token.start + token.length; }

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

static struct token token_at(const char *at) {
  for (;;) {
    const char *after_comment = skip_comment(at);
    if (after_comment)
      at = after_comment;
    else if (*at == '#')
      at = skip_directive(at);
    else if (isspace((unsigned char)*at))
      ++at;
    else
      break;
  }
  const char *end = at;
  while (is_word_letter(*end)) ++end;
  if (end == at && *at) end = *at == '"' || *at == '\'' ? skip_literal(at) : at + 1;
  return (struct token){at, (int)(end - at)};
}

static struct token next(struct token token) { return token_at(end_of(token)); }

/* The next token that is not inside the brackets that `token` may open. */
static struct token next_outside(struct token token) {
  int depth = 0;
  do {
    depth += (*token.start == '(') - (*token.start == ')');
    token = next(token);
  } while (depth > 0 && token.length);
  return token;
}

struct parameter {
  struct token first, name, end; /* `end` is the comma or the bracket after it */
  bool is_pointer;
};

static struct parameter parameter_after(struct token separator) {
  struct parameter parameter = {.first = next(separator)};
  struct token token = parameter.first;
  for (; token.length && *token.start != ',' && *token.start != ')'; token = next_outside(token)) {
    parameter.is_pointer |= *token.start == '*';
    if (is_word_letter(*token.start) && *next(token).start != '(') parameter.name = token;
  }
  parameter.is_pointer &= parameter.name.length > 0;
  parameter.end = token;
  return parameter;
}

struct output {
  FILE *file;
  const char *copied; /* how far the input has been written */
  bool has_failed;    /* glibc does not set ferror when a memory stream cannot grow */
};

C_ACC_PRINTF(2, 3) static void append(struct output *output, const char *format, ...) {
  va_list values;
  va_start(values, format);
  output->has_failed |= vfprintf(output->file, format, values) < 0;
  va_end(values);
}

static void copy_to(struct output *output, const char *end) {
  append(output, "%.*s", (int)(end - output->copied), output->copied);
  output->copied = end;
}

static void widen_parameter(struct output *output, struct parameter parameter) {
  copy_to(output, parameter.name.start);
  append(output, "c_acc_base_");
  copy_to(output, parameter.end.start);
  append(output, ", ulong c_acc_offset_%.*s", parameter.name.length, parameter.name.start);
}

static void declare_pointer(struct output *output, struct parameter parameter) {
  const struct token name = parameter.name;
  for (struct token token = parameter.first; token.start < parameter.end.start; token = next(token))
    append(output, " %.*s", token.length, token.start);
  append(output, " = (global void *)((global char *)c_acc_base_%.*s + c_acc_offset_%.*s);",
         name.length, name.start, name.length, name.start);
}

static void for_each_pointer(struct output *output, struct token bracket,
                             void (*write)(struct output *, struct parameter)) {
  struct parameter parameter = {.end = bracket};
  do {
    parameter = parameter_after(parameter.end);
    if (parameter.is_pointer) write(output, parameter);
  } while (*parameter.end.start == ',');
}

/* The parameters are the last brackets before the body. Returns the token that ends the heading. */
static struct token rewrite_kernel(struct output *output, struct token token) {
  struct token bracket = {0};
  for (; token.length && *token.start != '{' && *token.start != ';'; token = next_outside(token))
    if (*token.start == '(') bracket = token;
  if (!bracket.length || !token.length) return token; /* the compiler will say what is wrong */
  for_each_pointer(output, bracket, widen_parameter);
  if (*token.start == '{') {
    copy_to(output, end_of(token));
    for_each_pointer(output, bracket, declare_pointer);
  }
  return token;
}

char *signatures_add_offsets(const char *text) {
  static const char keyword[] = "C_ACC_KERNEL";
  char *result = NULL;
  size_t bytes = 0;
  struct output output = {open_memstream(&result, &bytes), text, false};
  if (!output.file) return NULL;
  for (struct token token = token_at(text); token.length; token = next(token))
    if (token.length == sizeof keyword - 1 &&
        strncmp(token.start, keyword, sizeof keyword - 1) == 0)
      token = rewrite_kernel(&output, token);
  append(&output, "%s", output.copied);
  if (fclose(output.file) == 0 && !output.has_failed) return result;
  free(result);
  return NULL;
}
