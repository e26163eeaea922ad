#include "signature.h"

#include "c_acc.h"
#include "parameters.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct rewriter {
  struct source source;
  FILE *file;
  const char *copied;     /* how far the text has been written */
  long line;              /* that the compiler gives to that place */
  struct token directive; /* the first that ends after that place */
  bool has_added_lines;
  bool has_failed; /* glibc does not set ferror when a memory stream cannot grow */
};

C_ACC_PRINTF(2, 3) static void append(struct rewriter *rewriter, const char *format, ...) {
  va_list values;
  va_start(values, format);
  rewriter->has_failed |= vfprintf(rewriter->file, format, values) < 0;
  va_end(values);
}

static void restore_line(struct rewriter *rewriter) {
  append(rewriter, "\n#line %ld\n", rewriter->line);
  rewriter->has_added_lines = true;
}

static void copy_lines_to(struct rewriter *rewriter, const char *end) {
  append(rewriter, "%.*s", (int)(end - rewriter->copied), rewriter->copied);
  for (; rewriter->copied < end; ++rewriter->copied) rewriter->line += *rewriter->copied == '\n';
}

static struct token directive_from(struct token token) {
  while (token_length(token) && !token_is_directive(token)) token = token_next(token);
  return token;
}

/* A compiler counts the lines that were added to a branch that it skips, but ignores their #line.
 */
static void copy_to(struct rewriter *rewriter, const char *end) {
  for (struct token *at = &rewriter->directive; token_length(*at) && at->end < end;
       *at = directive_from(token_next(*at))) {
    const struct token name = token_directive_name(*at);
    copy_lines_to(rewriter, at->end);
    if (token_is(name, "line")) rewriter->line = strtol(name.end, NULL, 10) - 1;
    if (rewriter->has_added_lines && (token_begins_other_branch(*at) || token_is(name, "endif")))
      restore_line(rewriter);
  }
  copy_lines_to(rewriter, end);
}

static void declare(struct rewriter *rewriter, struct token name) {
  const int length = token_length(name);
  append(rewriter,
         " __typeof__(c_acc_base_%.*s) %.*s ="
         " (global void *)((global char *)c_acc_base_%.*s + c_acc_offset_%.*s);",
         length, name.start, length, name.start, length, name.start, length, name.start);
}

/* Where a heading has directives, each parameter defines a macro with its declaration. The body
 * then declares just those that the preprocessor has kept. The macro is numbered by its place. */
static void widen_parameters(struct rewriter *rewriter, struct heading heading) {
  for (struct pointer pointer = pointer_first(&rewriter->source, heading); pointer.end;
       pointer = pointer_next(&rewriter->source, heading, pointer)) {
    const struct token name = pointer.name;
    copy_to(rewriter, name.start);
    append(rewriter, "c_acc_base_");
    copy_to(rewriter, pointer.end);
    append(rewriter, ", ulong c_acc_offset_%.*s", token_length(name), name.start);
    if (!heading.has_directives) continue;
    append(rewriter, "\n#define c_acc_declare_%td", name.start - rewriter->source.text);
    declare(rewriter, name);
    restore_line(rewriter);
  }
}

static void declare_pointers(struct rewriter *rewriter, struct heading heading) {
  copy_to(rewriter, heading.end.end);
  for (struct pointer pointer = pointer_first(&rewriter->source, heading); pointer.end;
       pointer = pointer_next(&rewriter->source, heading, pointer)) {
    const ptrdiff_t place = pointer.name.start - rewriter->source.text;
    if (heading.has_directives)
      append(rewriter, "\n#ifdef c_acc_declare_%td\nc_acc_declare_%td\n#endif", place, place);
    else
      declare(rewriter, pointer.name);
  }
  if (heading.has_directives) restore_line(rewriter);
}

/* Returns the last token that it has dealt with. */
static struct token rewrite_if_kernel(struct rewriter *rewriter, struct token token) {
  if (!token_is(token, "C_ACC_KERNEL")) return token;
  const struct heading heading = heading_at(token);
  if (!token_length(heading.end)) return heading.end;
  widen_parameters(rewriter, heading);
  if (token_is(heading.end, "{")) declare_pointers(rewriter, heading);
  return heading.end;
}

char *signatures_add_offsets(const char *text, const char *options) {
  char *result = NULL;
  size_t bytes = 0;
  const struct token first = token_first(text, text + strlen(text));
  struct rewriter rewriter = {{text, options},
                              open_memstream(&result, &bytes),
                              text,
                              1,
                              .directive = directive_from(first)};
  if (!rewriter.file) return NULL;
  for (struct token token = first; token_length(token); token = token_next(token)) {
    /* A macro may make kernels. */
    for (struct token inner = token_directive_name(token); token_length(inner);)
      inner = token_next(rewrite_if_kernel(&rewriter, inner));
    token = rewrite_if_kernel(&rewriter, token);
  }
  copy_to(&rewriter, first.limit);
  if (fclose(rewriter.file) == 0 && !rewriter.has_failed) return result;
  free(result);
  return NULL;
}
