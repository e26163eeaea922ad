/* Reads Matrix Market: a banner, comments, a line of sizes, and then one entry a line. */
#include "common/arithmetic.h"
#include "fields.h"
#include "formats.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char signature[] = "MatrixMarket";

struct header {
  bool is_array;
  int parts; /* of a value in the file; a pattern has none */
  int64_t count;
};

/* A spreadsheet puts its separator between the words of the banner and of comments, or after them.
 */
static char *with_blanks(char *line) {
  for (char *at = line; (at = strpbrk(at, ",;"));) *at = ' ';
  return line;
}

/* Some programs write one percent sign, or three. */
static char *after_percent_signs(char *line) { return line + strspn(line, "% \t"); }

bool is_matrix_market_banner(char *line) {
  return *line == '%' && strncasecmp(after_percent_signs(line), signature, strlen(signature)) == 0;
}

struct word {
  const char *text;
  int meaning;
};

/* `words` ends with one that has no text. */
static c_acc_status read_word(const struct source *source, char **at, const struct word *words,
                              const char *choices, int *meaning) {
  const size_t length = strcspn(*at, " \t");
  for (; words->text; ++words)
    if (length == strlen(words->text) && strncasecmp(*at, words->text, length) == 0) {
      *meaning = words->meaning;
      *at = after_blanks(*at + length);
      return C_ACC_SUCCESS;
    }
  TRY(check_ascii(source, *at, "the banner"));
  return FAIL_AT(source, "the banner has \"%.*s\" where it needs %s", (int)MIN(length, 40), *at,
                 choices);
}

static c_acc_status read_banner(const struct source *source, char *banner, struct header *header,
                                struct entries *entries) {
  static const struct word objects[] = {{"matrix", 0}, {0}};
  static const struct word formats[] = {{"coordinate", false}, {"array", true}, {0}};
  static const struct word fields[] = {{"real", 1},
                                       {"double", 1},
                                       {"integer", 1},
                                       {"unsigned-integer", 1},
                                       {"complex", 2},
                                       {"pattern", 0},
                                       {0}};
  static const struct word mirrors[] = {{"general", MIRROR_NONE},
                                        {"symmetric", MIRROR_SYMMETRIC},
                                        {"skew-symmetric", MIRROR_SKEW},
                                        {"hermitian", MIRROR_HERMITIAN},
                                        {0}};
  char *at = after_blanks(after_percent_signs(with_blanks(banner)) + strlen(signature));
  int object = 0, is_array = 0, mirror = 0;
  TRY(read_word(source, &at, objects, "matrix", &object));
  TRY(read_word(source, &at, formats, "coordinate or array", &is_array));
  TRY(read_word(source, &at, fields, "real, integer, complex or pattern", &header->parts));
  TRY(read_word(source, &at, mirrors, "general, symmetric, skew-symmetric or hermitian", &mirror));
  if (is_array && !header->parts) return FAIL_AT(source, "%s", "an array cannot be a pattern");
  header->is_array = is_array;
  entries->type = header->parts == 2 ? C_SMM_COMPLEX_DOUBLE : C_SMM_DOUBLE;
  entries->mirror = (enum mirror)mirror;
  return C_ACC_SUCCESS;
}

static c_acc_status read_comment(const struct source *source, char *line, struct entries *entries) {
  static const char *const comments[AXIS_COUNT] = {ROW_SIZES_COMMENT, COLUMN_SIZES_COMMENT};
  if (strncasecmp(line, VERSION_COMMENT, strlen(VERSION_COMMENT)) == 0) {
    char *at = after_blanks(line + strlen(VERSION_COMMENT));
    int64_t version = 0;
    TRY(field_whole(source, &at, "the version", 1, INT32_MAX, &version));
    if (version > COMMENTS_VERSION)
      return FAIL_AT(source, "a later c_acc wrote these comments; this one reads version %d",
                     COMMENTS_VERSION);
  }
  for (enum axis axis = ROWS; axis < AXIS_COUNT; ++axis) {
    if (strncasecmp(line, comments[axis], strlen(comments[axis])) != 0) continue;
    for (char *at = after_blanks(line + strlen(comments[axis])); !is_line_end(at);) {
      int64_t size = 0;
      TRY(field_whole(source, &at, "a block size", 0, C_SMM_MAX_EDGE, &size));
      if (entries->sizes[axis].count == C_BSM_MAX_BLOCK_ROWS)
        return FAIL_AT(source, "there are more than %d block sizes", C_BSM_MAX_BLOCK_ROWS);
      TRY(sizes_append(&entries->sizes[axis], (int32_t)size));
    }
  }
  return C_ACC_SUCCESS;
}

static c_acc_status read_dimensions(struct source *source, struct header *header,
                                    struct entries *entries) {
  char *at = NULL;
  for (;;) {
    TRY(source_next_line(source, &at));
    if (!at) return FAIL_AT(source, "%s", "the file ends before the count of rows");
    if (!begins_comment(*at) && !is_empty_row(at)) break;
    TRY(read_comment(source, with_blanks(at), entries));
  }
  choose_separator(source, at);
  int64_t rows = 0, columns = 0;
  TRY(field_whole(source, &at, "the count of rows", 0, MAX_ROWS, &rows));
  TRY(field_whole(source, &at, "the count of columns", 0, MAX_ROWS, &columns));
  if (entries->mirror != MIRROR_NONE && rows != columns)
    return FAIL_AT(source, "a matrix of %" PRId64 " x %" PRId64 " can only be general", rows,
                   columns);
  entries->extent[ROWS] = (int32_t)rows;
  entries->extent[COLUMNS] = (int32_t)columns;
  if (!header->is_array)
    TRY(field_whole(source, &at, "the count of entries", 0, INT64_MAX, &header->count));
  else if (entries->mirror == MIRROR_NONE)
    header->count = rows * columns;
  else
    header->count = rows * (entries->mirror == MIRROR_SKEW ? rows - 1 : rows + 1) / 2;
  TRY(fields_end(source, at));

  const int least_entry_bytes = 2 * (header->parts + (header->is_array ? 0 : 2));
  if (header->count <= source->most_bytes / least_entry_bytes) return C_ACC_SUCCESS;
  return FAIL_AT(source, "the header promises %" PRId64 " entries, more than the file can hold",
                 header->count);
}

/* An array lists its columns, each from this row on. */
static int64_t first_row(enum mirror mirror, int64_t column) {
  return mirror == MIRROR_NONE ? 1 : column + (mirror == MIRROR_SKEW);
}

static c_acc_status read_entries(struct source *source, const struct header *header,
                                 struct entries *entries) {
  char *at = NULL;
  int64_t row = first_row(entries->mirror, 1) - 1, column = 1;
  for (int64_t done = 0; done < header->count; ++done) {
    TRY(next_line_of_fields(source, &at));
    if (!at)
      return FAIL_AT(source, "the file ends after %" PRId64 " of its %" PRId64 " entries", done,
                     header->count);
    if (!header->is_array) {
      TRY(field_whole(source, &at, "the row", 1, entries->extent[ROWS], &row));
      TRY(field_whole(source, &at, "the column", 1, entries->extent[COLUMNS], &column));
    } else if (++row > entries->extent[ROWS]) {
      row = first_row(entries->mirror, ++column);
    }
    double value[2] = {1, 0};
    if (header->parts > 0) TRY(field_real(source, &at, "the value", &value[0]));
    if (header->parts > 1) TRY(field_real(source, &at, "the imaginary part", &value[1]));
    TRY(fields_end(source, at));
    if (entries->mirror == MIRROR_SKEW && row == column && (value[0] != 0 || value[1] != 0))
      return FAIL_AT(source, "%s", "a skew-symmetric matrix has only zeros on its diagonal");
    if (!header->is_array || !is_positive_zero(value[0]) || !is_positive_zero(value[1]))
      TRY(entries_add(entries, row - 1, column - 1, value));
  }
  TRY(next_line_of_fields(source, &at));
  if (!at) return C_ACC_SUCCESS;
  return FAIL_AT(source, "the file goes on after the %" PRId64 " entries that its header promises",
                 header->count);
}

/* An element that is listed on both sides of the diagonal could mean itself or its double. */
static c_acc_status check_triangles(const struct source *source, const struct entries *entries) {
  bool has_upper = false, has_lower = false;
  for (int64_t at = 0; at < entries->count; ++at) {
    has_upper |= entries->places[at][ROWS] < entries->places[at][COLUMNS];
    has_lower |= entries->places[at][ROWS] > entries->places[at][COLUMNS];
  }
  if (!has_upper || !has_lower) return C_ACC_SUCCESS;

  /* Each key is the place in the upper triangle, followed by a bit for the side. */
  uint64_t *keys = malloc((size_t)entries->count * sizeof *keys);
  if (!keys) return FAIL_NO_HOST_MEMORY();
  for (int64_t at = 0; at < entries->count; ++at) {
    const int32_t row = entries->places[at][ROWS], column = entries->places[at][COLUMNS];
    keys[at] = place_key(MIN(row, column), MAX(row, column)) << 1 | (row > column);
  }
  keys_sort(keys, entries->count);
  int64_t at = 1;
  while (at < entries->count && (keys[at] ^ keys[at - 1]) != 1) ++at;
  const uint64_t key = at < entries->count ? keys[at] >> 1 : 0;
  free(keys);
  if (at == entries->count) return C_ACC_SUCCESS;
  const int32_t row = key_row(key) + 1, column = key_column(key) + 1;
  return FAIL_IN(source,
                 "both (%d, %d) and (%d, %d) are listed, though each stands for the other; leave "
                 "one out, or call the matrix general",
                 row, column, column, row);
}

c_acc_status read_matrix_market(struct source *source, char *banner, struct entries *entries) {
  struct header header = {0};
  TRY(read_banner(source, banner, &header, entries));
  TRY(read_dimensions(source, &header, entries));
  TRY(read_entries(source, &header, entries));
  return entries->mirror == MIRROR_NONE ? C_ACC_SUCCESS : check_triangles(source, entries);
}
