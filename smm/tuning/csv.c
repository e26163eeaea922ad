#include "csv.h"

#include "common/status.h"

#include <stdbool.h>
#include <string.h>

struct csv csv_open(char *text) {
  return (struct csv){text, .next_line = 1};
}

static bool ends_line(const char *at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

/* Copies a quoted text to `*to`, with each "" as one quote, and moves on past its end. */
static c_acc_status unquote(struct csv *csv, char **to) {
  char *at = csv->rest + 1;
  for (; *at != '"' || *++at == '"'; *(*to)++ = *at++) {
    if (!*at) return FAIL(C_ACC_ERROR_ARGUMENT, "a quote is never closed");
    csv->next_line += ends_line(at);
  }
  csv->rest = at;
  return C_ACC_SUCCESS;
}

/* Whether a quote is closed at the end of a cell, as a spreadsheet does it. */
static bool encloses_cell(const struct csv *csv) {
  const char *at = csv->rest + 1;
  while ((at = strchr(at, '"')) && at[1] == '"') at += 2;
  if (!at) return false;
  at += 1 + strspn(at + 1, " ");
  return *at == csv->line_separator || strchr("\r\n", *at);
}

/* A comment is free text, in which a quote may stand alone. */
static c_acc_status read_cell(struct csv *csv, bool is_comment, char **cell, bool *is_last) {
  char *end = *cell = csv->rest += strspn(csv->rest, " ");
  if (*csv->rest == '"' && (!is_comment || encloses_cell(csv))) TRY(unquote(csv, &end));
  for (; *csv->rest && *csv->rest != csv->line_separator && !ends_line(csv->rest); ++csv->rest)
    *end++ = *csv->rest;
  *is_last = *csv->rest != csv->line_separator;
  csv->rest += *csv->rest != '\0';
  while (end > *cell && strchr(" \t\r", end[-1])) --end;
  *end = '\0';
  *cell += strspn(*cell, " \t");
  return C_ACC_SUCCESS;
}

static c_acc_status read_line(struct csv *csv) {
  /* Files that were joined have one in front of each part. */
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (strncmp(csv->rest, byte_order_mark, 3) == 0) csv->rest += 3;
  const bool is_comment = csv->rest[strspn(csv->rest, " \t")] == '#';
  const char *first = csv->rest + strcspn(csv->rest, ",;|\t\r\n");
  csv->line_separator = (char)(csv->separator                      ? csv->separator
                               : *first && !strchr("\r\n", *first) ? *first
                                                                   : ',');
  csv->line = csv->next_line++;
  csv->start = csv->rest;
  bool is_last = false;
  for (int index = 0; !is_last; ++index) {
    char *cell = NULL;
    TRY(read_cell(csv, is_comment, &cell, &is_last));
    if (index < CSV_MAX_CELLS)
      csv->cells[index] = cell;
    else if (*cell)
      return FAIL(C_ACC_ERROR_ARGUMENT, "there are more than %d columns", CSV_MAX_CELLS);
    if (*cell) csv->count = index + 1;
  }
  if (*csv->cells[0] == '#') csv->count = 0;
  return C_ACC_SUCCESS;
}

c_acc_status csv_read_row(struct csv *csv) {
  for (csv->count = 0; !csv->count && *csv->rest;) TRY(read_line(csv));
  return C_ACC_SUCCESS;
}
