#include "table_file.h"

#include "tune/base/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *line_end_of(const char *text, size_t end) {
  if (text[end - 1] == '\r') return "\r";
  return text[end - 1] == '\n' && text[end - 2] == '\r' ? "\r\n" : "\n";
}

static c_acc_status append_line(const struct csv *csv, const struct table_row *row, void *context) {
  struct table_file *table = context;
  if (table->line_count == table->line_capacity) {
    table->line_capacity = MAX(64, 2 * table->line_capacity);
    table->lines = resize(table->lines, table->line_capacity, sizeof *table->lines);
  }
  struct line *line = &table->lines[table->line_count++];
  *line = (struct line){.start = (size_t)(csv->start - table->parsed),
                        .end = (size_t)(csv->rest - table->parsed),
                        .is_header = !row,
                        .cells = allocate_zeroed((size_t)csv->count, sizeof *line->cells),
                        .cell_count = csv->count};
  memcpy(line->cells, csv->cells, (size_t)csv->count * sizeof *line->cells);
  if (row) {
    line->key = row->key;
    line->section = line[-1].section;
  } else {
    line->section = allocate_zeroed(1, sizeof *line->section);
    line->section->separator = csv->line_separator;
    line->section->line_end = line_end_of(table->text, line->end);
    for (int i = 0; i < CSV_MAX_CELLS; ++i) line->section->headings[i] = line_cell(line, i);
  }
  line->section->width = MAX(line->section->width, csv->count);
  return C_ACC_SUCCESS;
}

struct table_file table_file_parse(const char *name, char *text, size_t bytes) {
  struct table_file table = {.text = resize(text, bytes + 1, 1), .bytes = bytes};
  table.parsed = memcpy(allocate_zeroed(bytes + 1, 1), table.text, bytes);
  must(table_text_visit(name, table.parsed, bytes, append_line, &table));
  return table;
}

struct table_file table_file_read(const char *path) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
  if (!file) die("cannot read the tuning table %s: %s", path, strerror(errno));
  char *text = NULL;
  size_t bytes = 0;
  must(table_text_load(path, file, &text, &bytes));
  if (file != stdin) fclose(file);
  return table_file_parse(path, text, bytes);
}

void table_file_free(const struct table_file *table) {
  for (size_t i = 0; i < table->line_count; ++i) {
    if (table->lines[i].is_header) free(table->lines[i].section);
    free(table->lines[i].cells);
  }
  free(table->lines);
  free(table->parsed);
  free(table->text);
}

int section_find(const struct section *section, const char *heading) {
  for (int i = 0; *heading && i < section->width; ++i)
    if (table_headings_match(section->headings[i], heading)) return i;
  return -1;
}
