#include "merge.h"

#include "rewrite.h"
#include "tune/base/program.h"

#include <stdlib.h>
#include <string.h>

/* The tuner fills these columns. They describe a plan, so they are dropped along with it. */
static const char *const measurements[] = {"gflops", "speedup"};

/* A row of one of the tables, and where it goes if it is a source's. */
struct row {
  const struct line *line;
  size_t position;           /* in the order of reading */
  const struct line *anchor; /* the line of the target that it replaces, or else follows */
  bool replaces;
};

struct rows {
  struct row *items;
  size_t count;
};

static int compare_keys(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  return table_key_compare(&a->line->key, &b->line->key);
}

static int compare_keys_and_positions(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  const int order = compare_keys(a, b);
  return order ? order : a->position < b->position ? -1 : 1;
}

static int compare_anchors(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  if (a->anchor != b->anchor) return a->anchor < b->anchor ? -1 : 1;
  return a->replaces != b->replaces ? b->replaces - a->replaces : compare_keys(a, b);
}

/* The last row of each key, sorted by key. */
static struct rows latest_rows(const struct table_file *tables, int table_count) {
  size_t line_count = 0, count = 0;
  for (int t = 0; t < table_count; ++t) line_count += tables[t].line_count;
  struct rows rows = {allocate_zeroed(line_count, sizeof *rows.items), 0};
  for (const struct table_file *table = tables; table < tables + table_count; ++table)
    for (size_t i = 0; i < table->line_count; ++i)
      if (!table->lines[i].is_header) {
        rows.items[count] = (struct row){.line = &table->lines[i], .position = count};
        ++count;
      }
  qsort(rows.items, count, sizeof *rows.items, compare_keys_and_positions);
  for (size_t i = 0; i < count; ++i)
    if (i + 1 == count || compare_keys(&rows.items[i], &rows.items[i + 1]) != 0)
      rows.items[rows.count++] = rows.items[i];
  return rows;
}

/* A row replaces the one with its key. A new row goes below the last header, before the first row
 * with a greater key, so that a sorted table stays sorted. Sorts the rows by their anchors. */
static void find_anchors(const struct table_file *target, struct rows rows) {
  const struct rows old = latest_rows(target, 1);
  const struct line *const last = &target->lines[target->line_count - 1], *previous = last;
  while (!previous->is_header) --previous;
  for (struct row *row = rows.items; row < rows.items + rows.count; ++row) {
    const struct row *same = bsearch(row, old.items, old.count, sizeof *row, compare_keys);
    while (previous < last && table_key_compare(&previous[1].key, &row->line->key) < 0) ++previous;
    row->replaces = same != NULL;
    row->anchor = same ? same->line : previous;
  }
  free(old.items);
  qsort(rows.items, rows.count, sizeof *rows.items, compare_anchors);
}

/* Gives the target's section a column for each named cell of the row. */
static void add_columns(const char *path, const struct row *row) {
  struct section *section = row->anchor->section;
  for (int i = 0; i < row->line->cell_count; ++i) {
    const char *heading = row->line->section->headings[i];
    if (!*heading || !*row->line->cells[i] || section_find(section, heading) >= 0) continue;
    if (section->width == CSV_MAX_CELLS)
      die("%s would get more than %d columns", path, CSV_MAX_CELLS);
    section->headings[section->width++] = heading;
    section->has_grown = true;
  }
}

static void write_cells(FILE *file, const struct section *section, const char *const *cells) {
  const char special[] = {section->separator, '"', '\r', '\n', '\0'};
  for (int i = 0; i < section->width; ++i) {
    const char *quote = strpbrk(cells[i], special) ? "\"" : "";
    if (i) fputc(section->separator, file);
    fputs(quote, file);
    for (const char *letter = cells[i]; *letter; ++letter) {
      if (*letter == '"') fputc('"', file);
      fputc(*letter, file);
    }
    fputs(quote, file);
  }
  fputs(section->line_end, file);
}

static bool is_measurement(const char *heading) {
  for (size_t i = 0; i < COUNT_OF(measurements); ++i)
    if (table_headings_match(heading, measurements[i])) return true;
  return false;
}

static void write_row(const char *path, FILE *file, const struct row *row) {
  const struct section *section = row->anchor->section;
  const char *cells[CSV_MAX_CELLS];
  for (int i = 0; i < CSV_MAX_CELLS; ++i) {
    const char *heading = section->headings[i];
    cells[i] = line_cell(row->line, section_find(row->line->section, heading));
    if (!*cells[i] && row->replaces && !is_measurement(heading))
      cells[i] = line_cell(row->anchor, i);
  }
  if (*cells[0] == '#')
    die("\"%.40s\" starts with #, so in the first column of %s it would turn its row into a remark",
        cells[0], path);

  /* The source may have spelled 5 as "5,00", and its architecture may have features after ":". */
  const struct table_key *key = &row->line->key;
  const int numbers[][2] = {
      {COLUMN_VERSION, TABLE_VERSION}, {COLUMN_M, key->m}, {COLUMN_N, key->n}, {COLUMN_K, key->k}};
  char digits[COUNT_OF(numbers)][16];
  for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
    snprintf(digits[i], sizeof digits[i], "%d", numbers[i][1]);
    cells[section_find(section, table_headings[numbers[i][0]])] = digits[i];
  }
  const size_t length = strcspn(key->architecture + 1, ":") + 1;
  char *architecture = memcpy(allocate_zeroed(length + 1, 1), key->architecture, length);
  cells[section_find(section, table_headings[COLUMN_ARCHITECTURE])] = architecture;
  write_cells(file, section, cells);
  free(architecture);
}

static bool ends_a_line(char letter) { return letter == '\n' || letter == '\r'; }

static void write_merged(const char *path, FILE *file, const struct table_file *target,
                         struct rows rows) {
  const struct row *row = rows.items, *const end = rows.items + rows.count;
  size_t done = 0;
  for (const struct line *line = target->lines; line < target->lines + target->line_count; ++line) {
    fwrite(target->text + done, 1, line->start - done, file);
    done = line->end;
    const bool is_anchor = row < end && row->anchor == line;
    if (line->is_header && line->section->has_grown) {
      write_cells(file, line->section, line->section->headings);
    } else if (!is_anchor || !row->replaces) {
      fwrite(target->text + line->start, 1, line->end - line->start, file);
      if (!ends_a_line(target->text[line->end - 1])) fputs(line->section->line_end, file);
    }
    for (; row < end && row->anchor == line; ++row) write_row(path, file, row);
  }
  fwrite(target->text + done, 1, target->bytes - done, file);
}

/* Collects what is written to it in `text`, which comes from malloc. */
struct buffer {
  FILE *file;
  char *text;
  size_t bytes;
};

static void buffer_open(struct buffer *buffer) {
  buffer->file = open_memstream(&buffer->text, &buffer->bytes);
  if (!buffer->file) die("out of host memory");
}

/* What c_smm would refuse is never written, so the text is parsed as c_smm will parse it. */
static struct table_file buffer_parse(const char *path, struct buffer *buffer) {
  if (ferror(buffer->file) || fclose(buffer->file) != 0) die("out of host memory");
  if (buffer->bytes > TABLE_MAX_BYTES)
    die("the tuning table %s would be larger than %d MiB", path, TABLE_MAX_BYTES >> 20);
  return table_file_parse(path, buffer->text, buffer->bytes);
}

/* A table that is empty, or has only remarks, gets the usual header. */
static struct table_file read_target(const char *path) {
  const struct table_file table = table_file_read(path);
  if (table.line_count) return table;
  struct buffer buffer;
  buffer_open(&buffer);
  fputs(table.text, buffer.file);
  if (table.bytes && !ends_a_line(table.text[table.bytes - 1])) fputc('\n', buffer.file);
  for (int i = 0; i < COLUMN_COUNT; ++i) fprintf(buffer.file, "%s,", table_headings[i]);
  fprintf(buffer.file, "%s,%s\n", measurements[0], measurements[1]);
  table_file_free(&table);
  return buffer_parse(path, &buffer);
}

size_t table_merge(const char *path, const struct table_file *sources, int source_count) {
  const struct rows rows = latest_rows(sources, source_count);
  const struct rewrite rewrite = rewrite_begin(path);
  const struct table_file target = read_target(rewrite.path);
  find_anchors(&target, rows);
  for (size_t i = 0; i < rows.count; ++i) add_columns(path, &rows.items[i]);

  struct buffer buffer;
  buffer_open(&buffer);
  write_merged(path, buffer.file, &target, rows);
  const struct table_file merged = buffer_parse(path, &buffer);
  rewrite_finish(&rewrite, merged.text, merged.bytes);
  table_file_free(&merged);
  table_file_free(&target);
  free(rows.items);
  return rows.count;
}
