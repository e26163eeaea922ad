#include "kernel_text.h"

#include "status.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RESOLVED_BYTES = 2 * C_ACC_MAX_SOURCE_BYTES };

/* A word, a literal, a line's end or one sign. It is empty at the end of the text. */
struct token {
  const char *start, *end;
};

static size_t length_of(struct token token) { return (size_t)(token.end - token.start); }

static bool is(struct token token, const char *word) {
  return length_of(token) == strlen(word) && memcmp(token.start, word, length_of(token)) == 0;
}

static bool starts_with(struct token token, const char *start) {
  return length_of(token) >= strlen(start) && memcmp(token.start, start, strlen(start)) == 0;
}

static bool ends_line(struct token token) { return !*token.start || *token.start == '\n'; }

/* Steps over one character, or over a backslash and the character or line's end that it escapes. */
static const char *step(const char *at) {
  if (at[0] != '\\' || !at[1]) return at + 1;
  return at + (at[1] == '\r' && at[2] == '\n' ? 3 : 2);
}

/* Skips spaces, comments and the ends of continued lines. */
static const char *skip_blanks(const char *at) {
  for (;;) {
    if (at[0] == '/' && at[1] == '*') {
      for (at += 2; *at && (at[0] != '*' || at[1] != '/');) ++at;
      if (*at) at += 2;
    } else if (at[0] == '/' && at[1] == '/') {
      while (*at && *at != '\n') at = step(at);
    } else if (*at == '\\' ? step(at)[-1] == '\n' : *at != '\n' && isspace((unsigned char)*at)) {
      at = step(at);
    } else {
      return at;
    }
  }
}

static struct token token_at(const char *at) {
  const char *start = skip_blanks(at), *end = start;
  while (isalnum((unsigned char)*end) || *end == '_') ++end;
  if (end > start || !*start) return (struct token){start, end};
  ++end;
  if (*start == '"' || *start == '\'') {
    while (*end && *end != *start && *end != '\n') end = step(end);
    if (*end == *start) ++end;
  }
  return (struct token){start, end};
}

/* A line as the preprocessor sees it: comments and backslashes may spread it over several. */
struct line {
  const char *start, *end;
  bool is_blank;
  struct token directive, argument; /* both are empty unless the line begins with # */
};

static struct line line_at(const char *at) {
  struct token token = token_at(at);
  struct line line = {at, at, ends_line(token), {at, at}, {at, at}};
  if (is(token, "#") && !ends_line(token = token_at(token.end))) {
    line.directive = token;
    line.argument = token = token_at(token.end);
  }
  while (!ends_line(token)) token = token_at(token.end);
  line.end = token.end;
  return line;
}

static struct line filled_line_at(const char *at) {
  struct line line = line_at(at);
  while (line.is_blank && *line.end) line = line_at(line.end);
  return line;
}

bool kernel_text_has_include(const char *text) {
  for (struct line line; *text; text = line.end) {
    line = line_at(text);
    if (starts_with(line.directive, "include")) return true;
  }
  return false;
}

static bool opens_branch(struct line line) {
  return is(line.directive, "if") || is(line.directive, "ifdef") || is(line.directive, "ifndef");
}

/* #else, #elif and its variants, and #endif. */
static bool closes_branch(struct line line) {
  return is(line.directive, "endif") || starts_with(line.directive, "el");
}

/* Whether all of the text stands between "#ifndef NAME", "#define NAME" and the matching #endif. */
static bool has_guard(const char *text) {
  const struct line test = filled_line_at(text);
  struct line line = filled_line_at(test.end);
  if (!is(test.directive, "ifndef") || !is(line.directive, "define") ||
      length_of(test.argument) != length_of(line.argument) ||
      memcmp(test.argument.start, line.argument.start, length_of(test.argument)) != 0)
    return false;
  for (int depth = 0; *line.end;) {
    line = line_at(line.end);
    if (depth == 0 && closes_branch(line))
      return is(line.directive, "endif") && filled_line_at(line.end).is_blank;
    depth += opens_branch(line) - is(line.directive, "endif");
  }
  return false;
}

struct file_state {
  bool is_open;     /* its text is being copied */
  bool is_included; /* it has a guard, and the compiler cannot get here without having read it */
  int depth;        /* of the branch in which it was included */
};

struct resolver {
  const struct kernel_file *files;
  struct file_state *states;
  int depth;    /* the open branches of #if, not counting include guards */
  char *output; /* NULL while the length is measured */
  size_t length;
};

static void append(struct resolver *resolver, const char *start, size_t length) {
  if (resolver->output) memcpy(resolver->output + resolver->length, start, length);
  resolver->length += length;
}

/* What the compiler is to call a line. */
struct position {
  struct token name;
  unsigned long line;
};

static struct position start_of(const char *name) {
  return (struct position){{name, name + strlen(name)}, 1};
}

static void append_position(struct resolver *resolver, struct position position) {
  char start[40];
  append(resolver, start, (size_t)snprintf(start, sizeof start, "#line %lu \"", position.line));
  append(resolver, position.name.start, length_of(position.name));
  append(resolver, "\"\n", 2);
}

/* What stands between a literal's quotes. */
static struct token content_of(struct token token) {
  const bool is_string = *token.start == '"' && length_of(token) > 1 && token.end[-1] == '"';
  return is_string ? (struct token){token.start + 1, token.end - 1}
                   : (struct token){token.start, token.start};
}

/* The text's own #line directives count, since it may have been resolved against another set. */
static struct position position_after(struct line line, struct position position) {
  if (is(line.directive, "line") && isdigit((unsigned char)*line.argument.start)) {
    const struct token name = content_of(token_at(line.argument.end));
    return (struct position){length_of(name) ? name : position.name,
                             strtoul(line.argument.start, NULL, 10)};
  }
  for (const char *at = line.start; at < line.end; ++at) position.line += *at == '\n';
  return position;
}

static const struct kernel_file *find_in(const struct kernel_file *files, const char *folder,
                                         size_t folder_length, struct token name) {
  for (; files->name; ++files)
    if (strncmp(files->name, folder, folder_length) == 0 && is(name, files->name + folder_length))
      return files;
  return NULL;
}

/* The file of the set that a line of `includer` includes, or NULL. */
static const struct kernel_file *included_by(const struct kernel_file *files, const char *includer,
                                             struct line line) {
  if (!is(line.directive, "include")) return NULL;
  const struct token name = content_of(line.argument);
  const char *slash = strrchr(includer, '/');
  const struct kernel_file *beside =
      slash ? find_in(files, includer, (size_t)(slash + 1 - includer), name) : NULL;
  return beside ? beside : find_in(files, "", 0, name);
}

/* What a branch has included is not certain to have been included after it. */
static void follow_branches(struct resolver *resolver, struct line line) {
  if (opens_branch(line)) ++resolver->depth;
  if (!closes_branch(line)) return;
  for (size_t i = 0; resolver->files[i].name; ++i)
    if (resolver->states[i].depth >= resolver->depth) resolver->states[i].is_included = false;
  resolver->depth -= is(line.directive, "endif");
}

static c_acc_status include(struct resolver *resolver, const struct kernel_file *file);

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the set has files. */
static c_acc_status expand(struct resolver *resolver, const struct kernel_file *file,
                           bool is_guarded) {
  struct position position = start_of(file->name);
  const char *guard = is_guarded ? filled_line_at(file->text).start : NULL;
  const int outer_depth = resolver->depth;
  bool has_included = false;
  for (struct line line = line_at(file->text); *line.start; line = line_at(line.end)) {
    const struct kernel_file *included = included_by(resolver->files, file->name, line);
    position = position_after(line, position);
    if (included)
      TRY(include(resolver, included));
    else
      append(resolver, line.start, (size_t)(line.end - line.start));
    const bool ends_guard = is_guarded && resolver->depth == outer_depth && closes_branch(line);
    if (line.start != guard && !ends_guard) follow_branches(resolver, line);

    /* A compiler ignores the #line directives of a branch that it skips, but counts its lines. */
    has_included |= included != NULL;
    if (*line.end && (included || (has_included && closes_branch(line))))
      append_position(resolver, position);
    if (resolver->length > MAX_RESOLVED_BYTES)
      return FAIL(C_ACC_ERROR_ARGUMENT, "with its includes, the source is longer than %d bytes",
                  MAX_RESOLVED_BYTES);
  }
  return C_ACC_SUCCESS;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static c_acc_status include(struct resolver *resolver, const struct kernel_file *file) {
  struct file_state *state = &resolver->states[file - resolver->files];
  if (state->is_included) return C_ACC_SUCCESS;
  if (state->is_open)
    return FAIL(C_ACC_ERROR_COMPILE, "%s includes itself, and has no include guard", file->name);
  const bool is_guarded = has_guard(file->text);
  *state = (struct file_state){true, is_guarded, resolver->depth};
  append_position(resolver, start_of(file->name));
  TRY(expand(resolver, file, is_guarded));
  append(resolver, "\n", 1); /* the file's last line may lack its end */
  state->is_open = false;
  return C_ACC_SUCCESS;
}

static c_acc_status resolve_once(const char *text, struct resolver *resolver) {
  for (size_t i = 0; resolver->files[i].name; ++i) resolver->states[i] = (struct file_state){0};
  resolver->depth = 0;
  resolver->length = 0;
  TRY(expand(resolver, &(struct kernel_file){"source", text}, false));
  append(resolver, "", 1);
  return C_ACC_SUCCESS;
}

/* The first pass measures the result, and the second writes it. */
c_acc_status kernel_text_resolve(const char *text, const struct kernel_file *files,
                                 char **resolved) {
  size_t count = 0;
  while (files[count].name) ++count;
  struct resolver resolver = {files, .states = calloc(count + 1, sizeof *resolver.states)};
  c_acc_status status = resolver.states ? resolve_once(text, &resolver) : FAIL_NO_HOST_MEMORY();
  if (status == C_ACC_SUCCESS) {
    resolver.output = malloc(resolver.length);
    status = resolver.output ? resolve_once(text, &resolver) : FAIL_NO_HOST_MEMORY();
  }
  free(resolver.states);
  *resolved = resolver.output;
  return status;
}
