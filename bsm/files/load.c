#include "load.h"

#include "blocking.h"
#include "c_locale.h"
#include "fields.h"
#include "formats.h"

#include <ctype.h>

/* A file with more lines than this above its banner or first entry is taken for another format. */
enum { MAX_TITLE_LINES = 8 };

/* The file's own block sizes are given up if they would store this many elements for each entry,
 * and more than a little memory in all. */
enum { MAX_FILL = 1024, LITTLE_MEMORY_ELEMENTS = 1 << 22 };

static const char *const axis_names[AXIS_COUNT] = {"row", "column"};

static bool has_two_numbers_in_a_row(const char *at) {
  int numbers = 0;
  for (; *at && numbers < 2; at += strspn(at, SEPARATORS)) {
    const size_t length = strcspn(at, SEPARATORS);
    const bool is_number =
        strcspn(at, "0123456789") < length && strspn(at, "0123456789+-.eEdD") == length;
    numbers = is_number ? numbers + 1 : 0;
    at += length;
  }
  return numbers == 2;
}

/* A damaged entry counts too, so that it is refused. A title such as "64 H2O" does not. */
static bool is_entry(const char *line) {
  int letters = 0;
  for (const char *at = line; *at; ++at)
    letters += isalpha((unsigned char)*at) && !strchr("eEdD", *at);
  return is_digit(line[*line == '-' || *line == '+' || *line == '"']) &&
         (letters < 2 || has_two_numbers_in_a_row(line));
}

static c_acc_status read_any_format(struct source *source, struct entries *entries) {
  if (source_begins_with(source, DBCSR_SIGNATURE)) return read_dbcsr(source, entries);
  if (source->next == source->end) return FAIL_IN(source, "%s", "the file is empty");
  int64_t doubtful_line = 0; /* a title that may be an entry with a damaged row */
  for (int titles = 0; titles <= MAX_TITLE_LINES;) {
    char *line = NULL;
    TRY(source_next_line(source, &line));
    if (!line) break;
    if (is_matrix_market_banner(line)) return read_matrix_market(source, line, entries);
    if (begins_comment(*line) || is_empty_row(line)) continue;
    if (!is_entry(line)) {
      if (has_two_numbers_in_a_row(line)) doubtful_line = source->line_number;
      ++titles;
      continue;
    }
    if (!doubtful_line) return read_csr(source, line, entries);
    source->line_number = doubtful_line;
    return FAIL_AT(source, "%s",
                   "this may be a title or a damaged entry; begin a title with #, and an entry "
                   "with its row");
  }
  return FAIL_IN(source, "%s",
                 "this is not Matrix Market, DBCSR's binary format or CP2K's .csr text");
}

static c_acc_status read_entries(const char *path, struct entries *entries) {
  locale_t locale = (locale_t)0;
  TRY(c_locale_enter(&locale));
  struct source source;
  c_acc_status status = source_open(path, &source);
  if (status == C_ACC_SUCCESS) status = read_any_format(&source, entries);
  source_close(&source);
  c_locale_leave(locale);
  return status;
}

static c_acc_status copy_sizes(enum axis axis, const int32_t *given, int32_t count,
                               struct sizes *sizes) {
  const char *name = axis_names[axis];
  if (count < 0 || count > C_BSM_MAX_BLOCK_ROWS)
    return FAIL(C_ACC_ERROR_ARGUMENT, "file->block_%ss is %d; use 0 to %d", name, count,
                C_BSM_MAX_BLOCK_ROWS);
  if (count && !given) return FAIL(C_ACC_ERROR_ARGUMENT, "file->%s_sizes is NULL", name);
  for (int32_t i = 0; i < count; ++i) {
    if (given[i] < 0 || given[i] > C_SMM_MAX_EDGE)
      return FAIL(C_ACC_ERROR_ARGUMENT, "file->%s_sizes[%d] is %d; use 0 to %d", name, i, given[i],
                  C_SMM_MAX_EDGE);
    TRY(sizes_append(sizes, given[i]));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status check_total(const char *path, const struct entries *entries, enum axis axis,
                                const struct sizes *sizes) {
  const int32_t extent = entries->extent[axis];
  if (!sizes->count || sizes->total == extent) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_ARGUMENT, "the %s sizes add up to %" PRId64 ", but %s has %d %ss",
              axis_names[axis], sizes->total, path, extent, axis_names[axis]);
}

/* Completes the client's sizes by the file's, if they fit it, or else by a choice of ours. */
static c_acc_status complete_sizes(const struct entries *entries, struct sizes sizes[AXIS_COUNT]) {
  const bool is_square = entries->extent[ROWS] == entries->extent[COLUMNS];
  const bool has_any = sizes[ROWS].count || sizes[COLUMNS].count;
  for (enum axis axis = ROWS; axis < AXIS_COUNT; ++axis) {
    if (sizes[axis].count) continue;
    const struct sizes *stated = &entries->sizes[axis], *other = &sizes[!axis];
    const bool is_stated = stated->count && stated->total == entries->extent[axis];
    const bool is_shared = is_square && other->count && (has_any || !is_stated);
    const struct sizes *model = is_shared ? other : stated;
    TRY(is_shared || is_stated ? copy_sizes(axis, model->of, model->count, &sizes[axis])
                               : choose_sizes(entries, axis, &sizes[axis]));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status find_blocks(struct entries *entries, struct loaded *loaded) {
  TRY(complete_sizes(entries, loaded->sizes));
  const bool can_be_stored =
      (entries->mirror == MIRROR_SYMMETRIC || entries->mirror == MIRROR_HERMITIAN) &&
      sizes_are_equal(&loaded->sizes[ROWS], &loaded->sizes[COLUMNS]);
  if (!can_be_stored) TRY(entries_unfold(entries));
  loaded->type = entries->type;
  loaded->symmetry = !can_be_stored                        ? C_BSM_GENERAL
                     : entries->mirror == MIRROR_SYMMETRIC ? C_BSM_SYMMETRIC
                                                           : C_BSM_HERMITIAN;
  return gather_blocks(entries, loaded->sizes, &loaded->blocks);
}

static c_acc_status load(const c_bsm_file *file, int64_t most_bytes, struct entries *entries,
                         struct loaded *loaded) {
  struct sizes *sizes = loaded->sizes;
  TRY(copy_sizes(ROWS, file->row_sizes, file->block_rows, &sizes[ROWS]));
  TRY(copy_sizes(COLUMNS, file->column_sizes, file->block_columns, &sizes[COLUMNS]));
  const bool is_given = sizes[ROWS].count || sizes[COLUMNS].count;
  TRY(read_entries(file->path, entries));
  const int64_t given_rows = sizes[sizes[ROWS].count ? ROWS : COLUMNS].total;
  if (entries->is_extent_least && given_rows > entries->extent[ROWS] && given_rows <= MAX_ROWS)
    entries->extent[ROWS] = entries->extent[COLUMNS] = (int32_t)given_rows;
  TRY(check_total(file->path, entries, ROWS, &sizes[ROWS]));
  TRY(check_total(file->path, entries, COLUMNS, &sizes[COLUMNS]));

  TRY(named(file->path, find_blocks(entries, loaded)));
  if (!is_given && (entries->sizes[ROWS].count || entries->sizes[COLUMNS].count) &&
      loaded->blocks.elements > MAX_FILL * entries->count + LITTLE_MEMORY_ELEMENTS) {
    loaded_destroy(loaded);
    sizes_clear(&entries->sizes[ROWS]);
    sizes_clear(&entries->sizes[COLUMNS]);
    TRY(named(file->path, find_blocks(entries, loaded)));
  }
  if (loaded->blocks.elements > most_bytes / type_bytes(loaded->type))
    return FAIL(C_ACC_ERROR_OUT_OF_MEMORY,
                "%s: its %" PRId64 " entries fall in blocks of %" PRId64
                " elements in all, which the host's memory cannot hold",
                file->path, entries->count, loaded->blocks.elements);
  return gather_values(entries, &loaded->blocks);
}

c_acc_status load_file(const c_bsm_file *file, int64_t most_bytes, struct loaded *loaded) {
  *loaded = (struct loaded){0};
  struct entries entries = {0};
  const c_acc_status status = load(file, most_bytes, &entries, loaded);
  entries_destroy(&entries);
  return status;
}

void loaded_destroy(struct loaded *loaded) {
  sizes_clear(&loaded->sizes[ROWS]);
  sizes_clear(&loaded->sizes[COLUMNS]);
  gathering_destroy(&loaded->blocks);
}
