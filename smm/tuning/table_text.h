/* The text of a tuning table. docs/tuning.md has the format. */
#ifndef SMM_TABLE_TEXT_H
#define SMM_TABLE_TEXT_H

#include "smm/planning/plan.h"

#include <stdbool.h>

struct table_key {
  const char *architecture; /* only what comes before a colon counts */
  int language, type, layout, m, n, k;
};

struct table_row {
  struct table_key key;
  struct plan plan;
  bool is_heuristic; /* then there is no plan */
  size_t rank;       /* of two rows with one key, the later counts */
};

struct table_rows {
  struct table_row *items;
  size_t count, capacity;
};

/* Adds the rows, which point into the text. That has `bytes` and then a NUL, and is overwritten. An
 * error names the line, behind `name`. */
c_acc_status table_text_read(const char *name, char *text, size_t bytes, struct table_rows *rows);

/* Not tolower, whose result depends on the locale. */
static inline char ascii_lower(char letter) {
  return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

#endif
