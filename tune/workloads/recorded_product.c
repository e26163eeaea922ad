#include "recorded_product.h"

#include "tune/base/input.h"
#include "tune/base/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1 };

/* The words that begin a heading. Those from KEY_M on have a count, and that many lines follow. */
enum key {
  KEY_VERSION,
  KEY_TRANSA,
  KEY_TRANSB,
  KEY_ALPHA,
  KEY_BETA,
  KEY_RETAIN_SPARSITY,
  KEY_FILTER_EPS,
  KEY_FLOP,
  KEY_RESULT_BLOCKS,
  KEY_M,
  KEY_N,
  KEY_K,
  KEY_A,
  KEY_B,
  KEY_C,
  KEY_COUNT
};

static const char *const key_names[KEY_COUNT] = {"version",    "transa", "transb",
                                                 "alpha",      "beta",   "retain_sparsity",
                                                 "filter_eps", "flop",   "result_blocks",
                                                 "m",          "n",      "k",
                                                 "A",          "B",      "C"};

struct recorded_block {
  int32_t row, column;
  double norm;
  long line_number;
};

/* What one heading gave. */
struct section {
  long line_number; /* 0 if the file has no such heading */
  int32_t count;
  int32_t *sizes;
  struct recorded_block *blocks;
};

struct recorded_product {
  const char *path;
  c_smm_type type;
  struct whole_product settings; /* without its matrices */
  struct section sections[KEY_COUNT];
};

/* KEY_COUNT if the line is no heading. */
static enum key key_of(const struct reader *reader) {
  enum key key = 0;
  while (key < KEY_COUNT && !begins_with(reader, key_names[key])) ++key;
  return key;
}

static double read_real(const struct reader *reader, int field, const char *name, bool is_signed) {
  char text[MAX_LINE_BYTES], *end = NULL;
  snprintf(text, sizeof text, "%s", reader->fields[field]);
  char *fortran_exponent = strpbrk(text, "dD");
  if (fortran_exponent) *fortran_exponent = 'e';
  const double number = strtod(text, &end);
  if (*end || !isfinite(number) || (number < 0 && !is_signed))
    DIE_AT(reader, "%s is \"%s\"; use a %s", name, reader->fields[field],
           is_signed ? "finite number" : "finite number from 0");
  return number;
}

static void expect_fields(const struct reader *reader, int count, const char *form) {
  if (reader->field_count != count)
    DIE_AT(reader, "expected %s, but found %d%s fields%s", form, reader->field_count,
           reader->field_count == MAX_FIELDS ? " or more" : "",
           reader->field_count == count + 1 ? "; a decimal comma must be a point" : "");
}

static void read_setting(const struct reader *reader, enum key key, struct whole_product *product) {
  const char *name = key_names[key];
  switch (key) {
  case KEY_VERSION: check_version(reader, VERSION); break;
  case KEY_TRANSA: product->is_a_transposed = read_number(reader, 1, name, 1); break;
  case KEY_TRANSB: product->is_b_transposed = read_number(reader, 1, name, 1); break;
  case KEY_RETAIN_SPARSITY: product->keeps_pattern = read_number(reader, 1, name, 1); break;
  case KEY_ALPHA: product->alpha = read_real(reader, 1, name, true); break;
  case KEY_BETA: product->beta = read_real(reader, 1, name, true); break;
  case KEY_FILTER_EPS: product->eps = read_real(reader, 1, name, false); break;
  case KEY_FLOP:
    product->recorded_flops = (int64_t)fmin(read_real(reader, 1, name, false), 0x1p62);
    break;
  default: read_real(reader, 1, name, false); /* what depends on the real values is of no use */
  }
}

static struct recorded_block read_block(const struct reader *reader) {
  expect_fields(reader, 3, "a row, a column and a norm");
  struct recorded_block block = {.line_number = reader->line_number};
  block.row = read_number(reader, 0, "the row", C_BSM_MAX_BLOCK_ROWS - 1);
  block.column = read_number(reader, 1, "the column", C_BSM_MAX_BLOCK_ROWS - 1);
  block.norm = read_real(reader, 2, "the norm", false);
  return block;
}

static void read_list(struct reader *reader, enum key key, struct section *section) {
  const bool has_blocks = key >= KEY_A;
  section->count =
      read_number(reader, 1, "the count", has_blocks ? C_BSM_MAX_BLOCKS : C_BSM_MAX_BLOCK_ROWS);
  for (int32_t i = 0; i < section->count; ++i) {
    if (!read_fields(reader) || key_of(reader) != KEY_COUNT)
      die("%s:%ld: %s has %d lines, but its heading says %d", reader->path, section->line_number,
          key_names[key], i, section->count);
    if (has_blocks) {
      section->blocks = with_room(section->blocks, i, sizeof *section->blocks);
      section->blocks[i] = read_block(reader);
    } else {
      expect_fields(reader, 1, "one block size");
      section->sizes = with_room(section->sizes, i, sizeof *section->sizes);
      section->sizes[i] = read_number(reader, 0, "the block size", C_SMM_MAX_EDGE);
    }
  }
}

static void read_sections(struct reader *reader, struct recorded_product *recorded) {
  bool has_begun = false;
  while (read_fields(reader)) {
    const enum key key = key_of(reader);
    const bool has_value = reader->field_count > 1 && !isalpha((unsigned char)*reader->fields[1]);
    const bool is_title = key == KEY_COUNT ? reader->field_count != 2 || !has_value
                                           : reader->field_count > 2 && !has_value;
    if (is_title && !has_begun) continue;
    has_begun = true;
    if (key == KEY_COUNT)
      DIE_AT(reader, "expected a heading such as \"alpha 1\" or \"A COUNT\", but found \"%s\"",
             reader->fields[0]);
    struct section *section = &recorded->sections[key];
    if (section->line_number)
      DIE_AT(reader, "%s was given in line %ld already", key_names[key], section->line_number);
    section->line_number = reader->line_number;
    expect_fields(reader, 2, "a name and one value");
    if (key >= KEY_M)
      read_list(reader, key, section);
    else
      read_setting(reader, key, &recorded->settings);
  }
}

struct sides {
  const struct section *rows, *columns;
};

/* Of the matrix as it is stored, before any transpose. */
static struct sides sides_of(const struct recorded_product *recorded, enum key key) {
  const struct section *rows = &recorded->sections[key == KEY_B ? KEY_K : KEY_M];
  const struct section *columns = &recorded->sections[key == KEY_A ? KEY_K : KEY_N];
  const bool is_transposed = (key == KEY_A && recorded->settings.is_a_transposed) ||
                             (key == KEY_B && recorded->settings.is_b_transposed);
  return is_transposed ? (struct sides){columns, rows} : (struct sides){rows, columns};
}

static int compare_blocks(const void *left, const void *right) {
  const struct recorded_block *a = left, *b = right;
  if (a->row != b->row) return a->row - b->row;
  if (a->column != b->column) return a->column - b->column;
  return (a->line_number > b->line_number) - (a->line_number < b->line_number);
}

/* Returns the number of their elements. */
static double sort_and_check_blocks(const struct recorded_product *recorded, enum key key) {
  const struct section *section = &recorded->sections[key];
  const struct sides sides = sides_of(recorded, key);
  if (!section->count) return 0;
  qsort(section->blocks, (size_t)section->count, sizeof *section->blocks, compare_blocks);
  double elements = 0;
  for (int32_t i = 0; i < section->count; ++i) {
    const struct recorded_block *block = &section->blocks[i];
    if (block->row >= sides.rows->count || block->column >= sides.columns->count)
      die("%s:%ld: block (%d, %d) is outside %s, which has %d x %d blocks, numbered from 0",
          recorded->path, block->line_number, block->row, block->column, key_names[key],
          sides.rows->count, sides.columns->count);
    if (i && block->row == block[-1].row && block->column == block[-1].column)
      die("%s:%ld: block (%d, %d) of %s was given in line %ld already", recorded->path,
          block->line_number, block->row, block->column, key_names[key], block[-1].line_number);
    elements += (double)sides.rows->sizes[block->row] * sides.columns->sizes[block->column];
  }
  return elements;
}

struct recorded_product *recorded_product_read(const char *path, c_smm_type type) {
  struct recorded_product *recorded = allocate_zeroed(1, sizeof *recorded);
  *recorded = (struct recorded_product){
      .path = path, .type = type, .settings = {.alpha = 1, .recorded_flops = -1}};
  struct reader reader = {.path = path, .file = input_open(path)};
  read_sections(&reader, recorded);
  fclose(reader.file);

  for (enum key key = KEY_M; key <= KEY_C; ++key)
    if (!recorded->sections[key].line_number)
      die("%s is no recorded product, or is cut short: it has no line \"%s COUNT\"", path,
          key_names[key]);
  double bytes = 0;
  for (enum key key = KEY_A; key <= KEY_C; ++key)
    bytes += sort_and_check_blocks(recorded, key) * type_bytes(type);
  if (!fits_in_memory(bytes))
    die("%s has %.0f GB of blocks, which is more than this machine's memory", path, bytes / 1e9);
  return recorded;
}

static void make_matrix(const struct recorded_product *recorded, enum key key,
                        struct block_matrix *matrix) {
  const struct section *section = &recorded->sections[key];
  const struct sides sides = sides_of(recorded, key);
  if (!block_matrix_allocate_rows(matrix, recorded->type, sides.rows->count, sides.columns->count))
    die("out of host memory");
  for (int32_t i = 0; i < matrix->block_rows; ++i) matrix->row_sizes[i] = sides.rows->sizes[i];
  for (int32_t i = 0; i < matrix->block_columns; ++i)
    matrix->column_sizes[i] = sides.columns->sizes[i];
  for (int32_t i = 0; i < section->count; ++i) ++matrix->row_starts[section->blocks[i].row + 1];
  for (int32_t i = 0; i < matrix->block_rows; ++i)
    matrix->row_starts[i + 1] += matrix->row_starts[i];

  if (!block_matrix_allocate_columns(matrix)) die("out of host memory");
  for (int32_t i = 0; i < section->count; ++i) matrix->columns[i] = section->blocks[i].column;

  if (!block_matrix_allocate_values(matrix)) die("out of host memory");
  const uint64_t matrix_bits = (uint64_t)(key - KEY_A) << 60;
#pragma omp parallel for schedule(dynamic, 64)
  for (int32_t i = 0; i < section->count; ++i) {
    const struct recorded_block block = section->blocks[i];
    block_matrix_fill(matrix, i, matrix_bits | (uint64_t)block.row << 32 | (uint64_t)block.column,
                      block.norm);
  }
}

void recorded_product_make(struct recorded_product *recorded, struct whole_product *product) {
  *product = recorded->settings;
  make_matrix(recorded, KEY_A, &product->a);
  make_matrix(recorded, KEY_B, &product->b);
  make_matrix(recorded, KEY_C, &product->c);
  for (enum key key = 0; key < KEY_COUNT; ++key) {
    free(recorded->sections[key].sizes);
    free(recorded->sections[key].blocks);
  }
  free(recorded);
}
