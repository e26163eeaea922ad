#include "table_text.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "csv.h"
#include "smm/base/problem.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_VERSION = 1 };
enum column { VERSION, LANGUAGE, ARCHITECTURE, TYPE, LAYOUT, M, N, K, PLAN, COLUMNS };

static const char *const headings[COLUMNS] = {
    "version", "language", "architecture", "type", "layout", "m", "n", "k", "plan"};

struct reader {
  struct csv csv;
  int places[COLUMNS]; /* among the cells */
  bool has_header;
};

static const char *cell(const struct reader *reader, enum column column) {
  const int place = reader->places[column];
  return place < reader->csv.count ? reader->csv.cells[place] : "";
}

/* A row with some of the headings is a header, so that tables can be joined end to end. */
static c_acc_status read_header(struct reader *reader, bool *is_header) {
  int places[COLUMNS], uses[COLUMNS] = {0}, known = 0;
  for (int place = 0; place < reader->csv.count; ++place)
    for (int column = 0; column < COLUMNS; ++column)
      if (strcmp(reader->csv.cells[place], headings[column]) == 0)
        places[column] = place, ++uses[column], ++known;
  *is_header = known >= 3;
  if (!*is_header) return C_ACC_SUCCESS;
  for (int column = 0; column < COLUMNS; ++column)
    if (uses[column] != 1)
      return FAIL(C_ACC_ERROR_ARGUMENT, "the header has %s column \"%s\"",
                  uses[column] ? "more than one" : "no", headings[column]);
  memcpy(reader->places, places, sizeof places);
  reader->csv.separator = reader->csv.line_separator;
  reader->has_header = true;
  return C_ACC_SUCCESS;
}

/* A spreadsheet may have added decimals. Three of them could be thousands too, and are refused. */
static c_acc_status read_number(const struct reader *reader, enum column column, int least,
                                int most, int *number) {
  const char *text = cell(reader, column);
  char *end = NULL;
  const long value = strtol(text, &end, 10);
  const size_t zeros = end != text && (*end == '.' || *end == ',') ? strspn(end + 1, "0") : 0;
  if (end == text || end[zeros ? zeros + 1 : 0] || zeros == 3 || value < least || value > most)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%.40s\"; use a whole number from %d to %d",
                headings[column], text, least, most);
  *number = (int)value;
  return C_ACC_SUCCESS;
}

static const char *word_for(enum column column, int value) {
  return column == LANGUAGE ? language_name((c_acc_language)value)
         : column == TYPE   ? type_name((c_smm_type)value)
                            : layout_name((c_smm_layout)value);
}

static c_acc_status read_word(const struct reader *reader, enum column column, int last,
                              int *value) {
  char good[64] = "", *end = good;
  for (*value = 0; *value <= last; ++*value) {
    if (strcmp(cell(reader, column), word_for(column, *value)) == 0) return C_ACC_SUCCESS;
    end = stpcpy(stpcpy(end, *value ? ", " : ""), word_for(column, *value));
  }
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%.40s\"; use one of %s", headings[column],
              cell(reader, column), good);
}

static c_acc_status read_row(const struct reader *reader, struct table_row *row) {
  int version = 0;
  TRY(read_number(reader, VERSION, 1, SHRT_MAX, &version));
  if (version > TABLE_VERSION)
    return FAIL(C_ACC_ERROR_ARGUMENT, "version %d is of a later release; this one reads up to %d",
                version, TABLE_VERSION);
  struct table_key *key = &row->key;
  TRY(read_word(reader, LANGUAGE, C_ACC_LANGUAGE_OPENCL, &key->language));
  key->architecture = cell(reader, ARCHITECTURE);
  if (!*key->architecture) return FAIL(C_ACC_ERROR_ARGUMENT, "the architecture is empty");
  TRY(read_word(reader, TYPE, TYPE_COUNT - 1, &key->type));
  TRY(read_word(reader, LAYOUT, C_SMM_B_TRANSPOSED, &key->layout));
  TRY(read_number(reader, M, 1, C_SMM_MAX_EDGE, &key->m));
  TRY(read_number(reader, N, 1, C_SMM_MAX_EDGE, &key->n));
  TRY(read_number(reader, K, 0, C_SMM_MAX_EDGE, &key->k));
  if (key->k == 0 && (key->m != key->n || key->m != mixed_class(key->m, key->n)))
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "k is 0, for mixed stacks, so m and n must both be 8, 32, 128 or %d",
                C_SMM_MAX_EDGE);
  row->is_heuristic = strcmp(cell(reader, PLAN), PLAN_HEURISTIC) == 0;
  return row->is_heuristic ? C_ACC_SUCCESS
                           : named("plan", plan_parse(cell(reader, PLAN), &row->plan));
}

static c_acc_status add_row(const struct reader *reader, struct table_rows *rows) {
  if (rows->count == rows->capacity) {
    const size_t capacity = MAX(64, 2 * rows->capacity);
    struct table_row *items = reallocarray(rows->items, capacity, sizeof *items);
    if (!items) return FAIL_NO_HOST_MEMORY();
    *rows = (struct table_rows){items, rows->count, capacity};
  }
  struct table_row row = {.rank = rows->count};
  TRY(read_row(reader, &row));
  rows->items[rows->count++] = row;
  return C_ACC_SUCCESS;
}

static c_acc_status read_rows(struct reader *reader, struct table_rows *rows) {
  bool has_title = false;
  for (;;) {
    TRY(csv_read_row(&reader->csv));
    if (!reader->csv.count) break;
    bool is_header = false;
    TRY(read_header(reader, &is_header));
    if (is_header) continue;
    if (reader->has_header)
      TRY(add_row(reader, rows));
    else if (reader->csv.count < COLUMNS || !*reader->csv.cells[0])
      has_title = true;
    else
      return FAIL(C_ACC_ERROR_ARGUMENT, "a row comes before the header");
  }
  if (reader->has_header || !has_title) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT,
              "there is no header, such as version,language,architecture,type,layout,m,n,k,plan");
}

c_acc_status table_text_read(const char *name, char *text, size_t bytes, struct table_rows *rows) {
  if (strlen(text) < bytes)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is not ASCII or UTF-8 text; save it as CSV in UTF-8",
                name);
  for (char *letter = text; *letter; ++letter) *letter = ascii_lower(*letter);
  struct reader reader = {.csv = csv_open(text)};
  const c_acc_status status = read_rows(&reader, rows);
  if (status == C_ACC_SUCCESS) return status;
  return FAIL(status, "%s:%ld: %s", name, reader.csv.line, c_acc_error_message());
}
