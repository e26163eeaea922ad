/* Reads CSV as spreadsheets save it: with any line ends, with quotes, and with spaces around cells.
 * The text is overwritten, so that each cell becomes a string within it. */
#ifndef SMM_CSV_H
#define SMM_CSV_H

#include "c_acc.h"

enum { CSV_MAX_CELLS = 64 };

struct csv {
  char *rest;     /* the text behind the latest row and its line end */
  char separator; /* or 0, to take the first comma, semicolon, bar or tab in each line */
  long next_line;
  /* The remaining members describe the latest row. */
  long line;
  const char *start;
  char line_separator;
  char *cells[CSV_MAX_CELLS];
  int count; /* of cells, without the empty ones at the row's end; 0 at the end of the text */
};

struct csv csv_open(char *text);

/* Reads the next row that is neither empty nor a comment, which begins with #. */
c_acc_status csv_read_row(struct csv *csv);

#endif
