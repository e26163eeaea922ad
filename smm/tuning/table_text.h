/* Parses the text of a tuning table. docs/tuning.md describes the format. */
#ifndef SMM_TABLE_TEXT_H
#define SMM_TABLE_TEXT_H

#include "csv.h"
#include "smm/planning/plan.h"

#include <stdbool.h>
#include <stdio.h>

enum { TABLE_VERSION = 1, TABLE_MAX_BYTES = 16 << 20 };

/* The columns that every table has, in any order. Further columns are ignored. */
enum table_column {
  COLUMN_VERSION,
  COLUMN_LANGUAGE,
  COLUMN_ARCHITECTURE,
  COLUMN_TYPE,
  COLUMN_LAYOUT,
  COLUMN_M,
  COLUMN_N,
  COLUMN_K,
  COLUMN_PLAN,
  COLUMN_COUNT
};

extern const char *const table_headings[COLUMN_COUNT];

/* The device and the stacks that a row is for. */
struct table_key {
  const char *architecture; /* only what comes before a colon counts */
  int language, type, layout, m, n, k;
};

struct table_row {
  struct table_key key;
  struct plan plan;
  bool is_heuristic; /* the row asks for the heuristic, and has no plan */
  size_t position;   /* in the order of reading: of two rows with one key, the later counts */
};

struct table_rows {
  struct table_row *items;
  size_t count, capacity;
};

/* Orders keys as their columns read: the words alphabetically, and the edges by size. */
int table_key_compare(const struct table_key *a, const struct table_key *b);

/* Whether two headings are the same, but for their letter case. */
bool table_headings_match(const char *a, const char *b);

/* Reads a whole file into a string of `bytes` characters. The caller frees it, even on failure. */
c_acc_status table_text_load(const char *name, FILE *file, char **text, size_t *bytes);

/* Receives each header, with a `row` of NULL, and each row. The cells of a row's own columns are in
 * lower case, and all other cells are as they were written. */
typedef c_acc_status table_visitor(const struct csv *line, const struct table_row *row,
                                   void *context);

/* Parses a string of `bytes` characters in place, so cells and keys point into it. An error starts
 * with `name` and the number of the line. */
c_acc_status table_text_visit(const char *name, char *text, size_t bytes, table_visitor *visit,
                              void *context);

/* The same, with a visitor that appends to `rows`. */
c_acc_status table_text_read(const char *name, char *text, size_t bytes, struct table_rows *rows);

#endif
