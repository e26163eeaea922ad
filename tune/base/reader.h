/* Reads a text file as lines of fields, whatever its line ends and separators are. */
#ifndef TUNE_READER_H
#define TUNE_READER_H

#include "program.h"

#include <stdio.h>

enum { MAX_LINE_BYTES = 1024, MAX_FIELDS = 8 };

#define DIE_AT(reader, format, ...)                                                                \
  die("%s:%ld: " format, (reader)->path, (reader)->line_number, __VA_ARGS__)

struct reader {
  const char *path;
  FILE *file;
  long line_number;
  char line[MAX_LINE_BYTES];
  char *fields[MAX_FIELDS];
  int field_count;
};

/* Splits the next line that holds anything but a comment. */
bool read_fields(struct reader *reader);

/* Dies unless the field is a whole number from 0 to `most`. */
int32_t read_number(const struct reader *reader, int field, const char *name, long most);

/* Whether the first field is this word, in any letter case. */
bool begins_with(const struct reader *reader, const char *word);

/* Dies if the line "version N" names one after the latest. */
void check_version(const struct reader *reader, int latest);

/* Makes room for item `count`, by doubling. The array grows with the items that are really read,
 * since the count in a damaged file could ask for any amount of memory. */
void *with_room(void *items, int count, size_t bytes_each);

#endif
