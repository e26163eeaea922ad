/* A tuning table as it was written, with the place of each header and row in its text. */
#ifndef TUNE_TABLE_FILE_H
#define TUNE_TABLE_FILE_H

#include "smm/tuning/table_text.h"

/* A header, and the rows up to the next one. Tables that were joined end to end have several. */
struct section {
  const char *headings[CSV_MAX_CELLS];
  int width;      /* the most cells in any of its lines; a column without a heading has "" */
  bool has_grown; /* a merge has added a column */
  char separator;
  const char *line_end;
};

/* A header or a row. Titles, remarks and empty lines lie in the gaps between those. */
struct line {
  size_t start, end; /* in the file's text, with the line end */
  struct section *section;
  bool is_header;
  struct table_key key; /* of a row */
  char **cells;
  int cell_count;
};

struct table_file {
  char *text;
  size_t bytes;
  char *parsed; /* a copy of the text that has been cut into cells */
  struct line *lines;
  size_t line_count, line_capacity;
};

/* These die if the table is bad. The first takes over `text`, which has come from malloc. */
struct table_file table_file_parse(const char *name, char *text, size_t bytes);
struct table_file table_file_read(const char *path);

void table_file_free(const struct table_file *table);

/* The index of the column with that heading, or -1. */
int section_find(const struct section *section, const char *heading);

/* Returns "" for a column that the line does not have. */
static inline const char *line_cell(const struct line *line, int column) {
  return column >= 0 && column < line->cell_count ? line->cells[column] : "";
}

#endif
