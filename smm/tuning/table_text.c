#include "table_text.h"

#include "common/arithmetic.h"
#include "common/status.h"
#include "smm/base/problem.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *const table_headings[COLUMN_COUNT] = {
    "version", "language", "architecture", "type", "layout", "m", "n", "k", "plan"};

struct reader {
  struct csv csv;
  int places[COLUMN_COUNT]; /* of each column among the cells */
  bool has_header;
};

/* The result of tolower would depend on the client's locale. */
static char ascii_lower(char letter) {
  return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Compares without regard to letter case, up to the first `stop`. */
static int compare_names(const char *a, const char *b, char stop) {
  for (;; ++a, ++b) {
    const int x = *a == stop ? 0 : ascii_lower(*a), y = *b == stop ? 0 : ascii_lower(*b);
    if (x != y || !x) return x - y;
  }
}

bool table_headings_match(const char *a, const char *b) { return compare_names(a, b, '\0') == 0; }

int table_key_compare(const struct table_key *a, const struct table_key *b) {
  const int differences[] = {
      strcmp(language_name((c_acc_language)a->language),
             language_name((c_acc_language)b->language)),
      compare_names(a->architecture, b->architecture, ':'),
      strcmp(type_name((c_smm_type)a->type), type_name((c_smm_type)b->type)),
      strcmp(layout_name((c_smm_layout)a->layout), layout_name((c_smm_layout)b->layout)),
      a->m - b->m,
      a->n - b->n,
      a->k - b->k};
  for (size_t i = 0; i < COUNT_OF(differences); ++i)
    if (differences[i]) return differences[i];
  return 0;
}

c_acc_status table_text_load(const char *name, FILE *file, char **text, size_t *bytes) {
  *text = malloc(TABLE_MAX_BYTES + 1); /* only the pages that are written take memory */
  if (!*text) return FAIL_NO_HOST_MEMORY();
  *bytes = fread(*text, 1, TABLE_MAX_BYTES + 1, file);
  if (ferror(file))
    return FAIL(C_ACC_ERROR_ARGUMENT, "cannot read the tuning table %s: %s", name, strerror(errno));
  if (*bytes > TABLE_MAX_BYTES)
    return FAIL(C_ACC_ERROR_ARGUMENT, "the tuning table %s is larger than %d MiB", name,
                TABLE_MAX_BYTES >> 20);
  (*text)[*bytes] = '\0';
  return C_ACC_SUCCESS;
}

static char *cell(const struct reader *reader, enum table_column column) {
  const int place = reader->places[column];
  return place < reader->csv.count ? reader->csv.cells[place] : "";
}

/* Any line with three of the headings is a header, so that tables can be joined end to end. */
static c_acc_status read_header(struct reader *reader, bool *is_header) {
  int places[COLUMN_COUNT], uses[COLUMN_COUNT] = {0}, known = 0;
  for (int place = 0; place < reader->csv.count; ++place)
    for (int column = 0; column < COLUMN_COUNT; ++column)
      if (table_headings_match(reader->csv.cells[place], table_headings[column]))
        places[column] = place, ++uses[column], ++known;
  *is_header = known >= 3;
  if (!*is_header) return C_ACC_SUCCESS;
  for (int column = 0; column < COLUMN_COUNT; ++column)
    if (uses[column] != 1)
      return FAIL(C_ACC_ERROR_ARGUMENT, "the header has %s column \"%s\"",
                  uses[column] ? "more than one" : "no", table_headings[column]);
  memcpy(reader->places, places, sizeof places);
  reader->csv.separator = reader->csv.line_separator;
  reader->has_header = true;
  return C_ACC_SUCCESS;
}

/* A spreadsheet may have saved 5 as 5.00. Three zeros are refused, since 5.000 could mean 5000. */
static c_acc_status read_number(const struct reader *reader, enum table_column column, int least,
                                int most, int *number) {
  const char *text = cell(reader, column);
  char *end = NULL;
  const long value = strtol(text, &end, 10);
  const size_t zeros = end != text && (*end == '.' || *end == ',') ? strspn(end + 1, "0") : 0;
  if (end == text || end[zeros ? zeros + 1 : 0] || zeros == 3 || value < least || value > most)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%.40s\"; use a whole number from %d to %d",
                table_headings[column], text, least, most);
  *number = (int)value;
  return C_ACC_SUCCESS;
}

static const char *word_for(enum table_column column, int value) {
  return column == COLUMN_LANGUAGE ? language_name((c_acc_language)value)
         : column == COLUMN_TYPE   ? type_name((c_smm_type)value)
                                   : layout_name((c_smm_layout)value);
}

static c_acc_status read_word(const struct reader *reader, enum table_column column, int last,
                              int *value) {
  char good[64] = "", *end = good;
  for (*value = 0; *value <= last; ++*value) {
    if (strcmp(cell(reader, column), word_for(column, *value)) == 0) return C_ACC_SUCCESS;
    end = stpcpy(stpcpy(end, *value ? ", " : ""), word_for(column, *value));
  }
  return FAIL(C_ACC_ERROR_ARGUMENT, "%s is \"%.40s\"; use one of %s", table_headings[column],
              cell(reader, column), good);
}

static c_acc_status read_row(const struct reader *reader, struct table_row *row) {
  for (int column = 0; column < COLUMN_COUNT; ++column)
    for (char *letter = cell(reader, column); *letter; ++letter) *letter = ascii_lower(*letter);
  int version = 0;
  TRY(read_number(reader, COLUMN_VERSION, 1, SHRT_MAX, &version));
  if (version > TABLE_VERSION)
    return FAIL(C_ACC_ERROR_ARGUMENT, "version %d is of a later release; this one reads up to %d",
                version, TABLE_VERSION);
  struct table_key *key = &row->key;
  TRY(read_word(reader, COLUMN_LANGUAGE, C_ACC_LANGUAGE_OPENCL, &key->language));
  key->architecture = cell(reader, COLUMN_ARCHITECTURE);
  if (!*key->architecture) return FAIL(C_ACC_ERROR_ARGUMENT, "the architecture is empty");
  TRY(read_word(reader, COLUMN_TYPE, TYPE_COUNT - 1, &key->type));
  TRY(read_word(reader, COLUMN_LAYOUT, C_SMM_B_TRANSPOSED, &key->layout));
  TRY(read_number(reader, COLUMN_M, 1, C_SMM_MAX_EDGE, &key->m));
  TRY(read_number(reader, COLUMN_N, 1, C_SMM_MAX_EDGE, &key->n));
  TRY(read_number(reader, COLUMN_K, 0, C_SMM_MAX_EDGE, &key->k));
  if (key->k == 0 && (key->m != key->n || key->m != mixed_class(key->m, key->n)))
    return FAIL(C_ACC_ERROR_ARGUMENT,
                "k is 0, for mixed stacks, so m and n must both be 8, 32, 128 or %d",
                C_SMM_MAX_EDGE);
  row->is_heuristic = strcmp(cell(reader, COLUMN_PLAN), PLAN_HEURISTIC) == 0;
  return row->is_heuristic ? C_ACC_SUCCESS
                           : named("plan", plan_parse(cell(reader, COLUMN_PLAN), &row->plan));
}

/* A row that was cut short still begins with its version. */
static bool may_be_title(const struct reader *reader) {
  const struct csv *csv = &reader->csv;
  if (csv->count >= COLUMN_COUNT && *csv->cells[0]) return false;
  if (!reader->has_header || csv->count == 1) return true;
  const char first = *cell(reader, COLUMN_VERSION);
  return csv->count < COLUMN_COUNT && (first < '0' || first > '9');
}

/* Lines between two tables are titles only if a header follows. Else the first is a bad row. */
static c_acc_status refuse_as_row(struct reader *reader, const struct reader *at_title) {
  *reader = *at_title;
  return read_row(reader, &(struct table_row){0});
}

static c_acc_status visit_lines(struct reader *reader, table_visitor *visit, void *context) {
  struct reader at_title = {0};
  bool has_title = false;
  for (;;) {
    TRY(csv_read_row(&reader->csv));
    if (!reader->csv.count) break;
    bool is_header = false;
    TRY(read_header(reader, &is_header));
    if (is_header) {
      has_title = false;
      TRY(visit(&reader->csv, NULL, context));
    } else if (may_be_title(reader)) {
      if (!has_title) at_title = *reader;
      has_title = true;
    } else if (!reader->has_header) {
      return FAIL(C_ACC_ERROR_ARGUMENT, "a row comes before the header");
    } else if (has_title) {
      break;
    } else {
      struct table_row row = {0};
      TRY(read_row(reader, &row));
      TRY(visit(&reader->csv, &row, context));
    }
  }
  if (reader->has_header && has_title) return refuse_as_row(reader, &at_title);
  if (!has_title) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT,
              "there is no header, such as version,language,architecture,type,layout,m,n,k,plan");
}

c_acc_status table_text_visit(const char *name, char *text, size_t bytes, table_visitor *visit,
                              void *context) {
  if (strlen(text) < bytes)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s is not ASCII or UTF-8 text; save it as CSV in UTF-8",
                name);
  struct reader reader = {.csv = csv_open(text)};
  const c_acc_status status = visit_lines(&reader, visit, context);
  if (status == C_ACC_SUCCESS) return status;
  return FAIL(status, "%s:%ld: %s", name, reader.csv.line, c_acc_error_message());
}

static c_acc_status append_row(const struct csv *line, const struct table_row *row, void *context) {
  (void)line;
  struct table_rows *rows = context;
  if (!row) return C_ACC_SUCCESS;
  if (rows->count == rows->capacity) {
    const size_t capacity = MAX(64, 2 * rows->capacity);
    struct table_row *items = reallocarray(rows->items, capacity, sizeof *items);
    if (!items) return FAIL_NO_HOST_MEMORY();
    *rows = (struct table_rows){items, rows->count, capacity};
  }
  rows->items[rows->count] = *row;
  rows->items[rows->count].position = rows->count;
  ++rows->count;
  return C_ACC_SUCCESS;
}

c_acc_status table_text_read(const char *name, char *text, size_t bytes, struct table_rows *rows) {
  return table_text_visit(name, text, bytes, append_row, rows);
}
