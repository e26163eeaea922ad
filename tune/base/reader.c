#include "reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Takes LF, CRLF and CR as line ends. */
static bool read_line(struct reader *reader) {
  size_t length = 0;
  int letter = 0;
  ++reader->line_number;
  while ((letter = getc_unlocked(reader->file)) != EOF && letter != '\n' && letter != '\r') {
    if (!letter) DIE_AT(reader, "%s", "this is not ASCII or UTF-8 text");
    if (length == MAX_LINE_BYTES - 1) DIE_AT(reader, "the line is longer than %zu bytes", length);
    reader->line[length++] = (char)letter;
  }
  reader->line[length] = '\0';
  if (ferror(reader->file)) die("cannot read %s: %s", reader->path, strerror(errno));
  if (letter == '\r' && (letter = getc_unlocked(reader->file)) != '\n')
    ungetc(letter, reader->file);
  return length || letter != EOF;
}

bool read_fields(struct reader *reader) {
  static const char separators[] = " \t,;|\"", byte_order_mark[] = "\xef\xbb\xbf";
  reader->field_count = 0;
  while (!reader->field_count && read_line(reader)) {
    char *text = reader->line, *rest = NULL;
    if (strncmp(text, byte_order_mark, 3) == 0) text += 3;
    text[strcspn(text, "#")] = '\0';
    for (char *field = strtok_r(text, separators, &rest); field && reader->field_count < MAX_FIELDS;
         field = strtok_r(NULL, separators, &rest))
      reader->fields[reader->field_count++] = field;
  }
  return reader->field_count;
}

int32_t read_number(const struct reader *reader, int field, const char *name, long most) {
  const char *text = reader->fields[field];
  char *end = NULL;
  const long number = strtol(text, &end, 10);
  if (*end || number < 0 || number > most)
    DIE_AT(reader, "%s is \"%s\"; use a whole number from 0 to %ld", name, text, most);
  return (int32_t)number;
}

bool begins_with(const struct reader *reader, const char *word) {
  return strcasecmp(reader->fields[0], word) == 0;
}

void check_version(const struct reader *reader, int latest) {
  const int version = read_number(reader, 1, "the version", INT32_MAX);
  if (version > latest)
    DIE_AT(reader, "version %d is of a later release; this one reads up to %d", version, latest);
}

void *with_room(void *items, int count, size_t bytes_each) {
  return count & (count - 1) ? items : resize(items, 2 * (size_t)count, bytes_each);
}
