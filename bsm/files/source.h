/* A file that is being read, plain or through xz, as bytes or as lines. */
#ifndef BSM_FILES_SOURCE_H
#define BSM_FILES_SOURCE_H

#include "common/status.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

enum { MAX_LINE_BYTES = 1 << 20 };

struct source {
  const char *path;
  FILE *file;
  struct xz *xz;      /* NULL if the file is plain */
  int64_t most_bytes; /* a bound on the content's size; INT64_MAX for a pipe */
  char *buffer;
  char *next, *end; /* the bytes in the buffer that are still to be taken; a NUL follows them */
  bool has_ended;   /* the buffer holds the rest of the file */
  bool is_after_carriage_return;
  int64_t line_number;
  char separator; /* the comma or semicolon between the numbers, or 0 if there are only blanks */
};

#define FAIL_IN(source, format, ...)                                                               \
  FAIL(C_ACC_ERROR_FILE, "%s: " format, (source)->path, __VA_ARGS__)
#define FAIL_AT(source, format, ...)                                                               \
  FAIL(C_ACC_ERROR_FILE, "%s:%" PRId64 ": " format, (source)->path, (source)->line_number,         \
       __VA_ARGS__)

/* Close the source even if this fails. */
c_acc_status source_open(const char *path, struct source *source);
void source_close(struct source *source);

/* For a source from which nothing has been taken. */
bool source_begins_with(const struct source *source, const char *text);

/* Gives the next line that is not blank, from its first field on, or NULL at the end. It holds
 * until the next call. LF, CRLF and CR end a line. */
c_acc_status source_next_line(struct source *source, char **line);

/* Gives the next bytes in memory that the caller frees, even after an error. The memory grows with
 * what is really read, since a damaged header could ask for any amount. */
c_acc_status source_take(struct source *source, const char *part, int64_t bytes, void **data);

/* Passes over the rest, so that xz checks its sum. */
c_acc_status source_skip_rest(struct source *source);

static inline bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

static inline char *after_blanks(char *text) {
  while (is_blank(*text)) ++text;
  return text;
}

#endif
