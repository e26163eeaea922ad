/* c_bsm_write. */
#include "bsm/ranks/collective.h"
#include "c_locale.h"
#include "common/arithmetic.h"
#include "common/profile.h"
#include "common/replace.h"
#include "common/write_signals.h"
#include "common/xz.h"
#include "fetch.h"
#include "formats.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 14, MAX_PIECE_BYTES = 128, SIZES_PER_LINE = 24 };

/* The matrix in host memory. */
struct content {
  c_bsm_info info;
  struct fetched blocks;
  int64_t *first_rows, *first_columns; /* of each block row and block column, from 1 */
  bool is_compressed;
};

struct printer {
  FILE *file;
  struct xz *xz;
  int error; /* the errno of the first failure */
  size_t bytes;
  char buffer[BUFFER_BYTES];
};

static void flush(struct printer *printer, bool is_last) {
  const size_t bytes = printer->bytes;
  printer->bytes = 0;
  if (!printer->error && !(printer->xz ? xz_write(printer->xz, printer->buffer, bytes, is_last)
                                       : fwrite(printer->buffer, 1, bytes, printer->file) == bytes))
    printer->error = errno;
}

C_ACC_PRINTF(2, 3) static void print(struct printer *printer, const char *format, ...) {
  if (printer->bytes > BUFFER_BYTES - MAX_PIECE_BYTES) flush(printer, false);
  va_list values;
  va_start(values, format);
  printer->bytes +=
      (size_t)vsnprintf(printer->buffer + printer->bytes, MAX_PIECE_BYTES, format, values);
  va_end(values);
}

static void print_sizes(struct printer *printer, const char *comment, const int32_t *sizes,
                        int32_t count) {
  for (int32_t first = 0; first < count; first += SIZES_PER_LINE) {
    print(printer, "%s", comment);
    for (int32_t at = first; at < MIN(count, first + SIZES_PER_LINE); ++at)
      print(printer, " %d", sizes[at]);
    print(printer, "\n");
  }
}

/* The format wants the lower triangle of a matrix with a symmetry, and we store the upper. */
static void print_entry(struct printer *printer, const c_bsm_info *info, int64_t row,
                        int64_t column, double value[2]) {
  const bool is_reflected = info->symmetry != C_BSM_GENERAL && row != column;
  if (is_reflected && info->symmetry == C_BSM_HERMITIAN) reflect(MIRROR_HERMITIAN, value);
  print(printer,
        type_parts(info->type) == 2 ? "%" PRId64 " %" PRId64 " %.17g %.17g\n"
                                    : "%" PRId64 " %" PRId64 " %.17g\n",
        is_reflected ? column : row, is_reflected ? row : column, value[0], value[1]);
}

/* Returns the count of entries. Without a printer, it only counts. */
static int64_t print_entries(struct printer *printer, const struct content *content) {
  const c_bsm_info *info = &content->info;
  const int parts = type_parts(info->type);
  int64_t count = 0;
  size_t real = 0;
  for (int64_t block = 0; block < content->blocks.blocks && !(printer && printer->error); ++block) {
    const int64_t *rows = &content->first_rows[content->blocks.rows[block]];
    const int64_t *columns = &content->first_columns[content->blocks.columns[block]];
    for (int64_t column = columns[0]; column < columns[1]; ++column)
      for (int64_t row = rows[0]; row < rows[1]; ++row) {
        double value[2] = {0, 0};
        for (int part = 0; part < parts; ++part)
          value[part] = real_at(info->type, content->blocks.values, real++);
        if (is_positive_zero(value[0]) && is_positive_zero(value[1])) continue;
        if (info->symmetry != C_BSM_GENERAL && row > column) continue;
        ++count;
        if (printer) print_entry(printer, info, row, column, value);
      }
  }
  return count;
}

static bool print_matrix(FILE *file, const void *context) {
  static const char *const symmetries[] = {"general", "symmetric", "hermitian"};
  const struct content *content = context;
  const c_bsm_info *info = &content->info;
  struct printer printer = {.file = file};
  if (content->is_compressed) printer.xz = xz_begin_writing(file);
  if (content->is_compressed && !printer.xz) return false;
  print(&printer, "%%%%MatrixMarket matrix coordinate %s %s\n",
        type_parts(info->type) == 2 ? "complex" : "real", symmetries[info->symmetry]);
  print(&printer, "%s %d\n", VERSION_COMMENT, COMMENTS_VERSION);
  print_sizes(&printer, ROW_SIZES_COMMENT, info->row_sizes, info->block_rows);
  print_sizes(&printer, COLUMN_SIZES_COMMENT, info->column_sizes, info->block_columns);
  print(&printer, "%" PRId64 " %" PRId64 " %" PRId64 "\n", info->rows, info->columns,
        print_entries(NULL, content));
  print_entries(&printer, content);
  flush(&printer, true);
  xz_end(printer.xz);
  errno = printer.error;
  return !printer.error;
}

/* A pipe or a device cannot be replaced, so it is written to. */
static bool store_or_signal(const char *path, const struct content *content) {
  struct stat status;
  if (stat(path, &status) != 0) return replace_file(path, print_matrix, content);
  if (S_ISREG(status.st_mode))
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 &&
           replace_file(path, print_matrix, content);
  FILE *file = fopen(path, "we");
  if (!file) return false;
  const bool is_printed = print_matrix(file, content);
  return fclose(file) == 0 && is_printed;
}

static bool store(const char *path, const struct content *content) {
  const struct write_signals blocked = write_signals_block();
  const bool is_stored = store_or_signal(path, content);
  write_signals_unblock(&blocked);
  return is_stored;
}

static int64_t *firsts_of(const int32_t *sizes, int32_t count) {
  int64_t *firsts = malloc(((size_t)count + 1) * sizeof *firsts);
  if (!firsts) return NULL;
  firsts[0] = 1;
  for (int32_t at = 0; at < count; ++at) firsts[at + 1] = firsts[at] + sizes[at];
  return firsts;
}

static c_acc_status download(c_bsm_matrix matrix, struct content *content, c_acc_stream stream) {
  const c_bsm_info *info = &content->info;
  if (MAX(info->rows, info->columns) > MAX_ROWS)
    return FAIL(C_ACC_ERROR_ARGUMENT, "a file can have at most %d rows and columns", MAX_ROWS);
  content->first_rows = firsts_of(info->row_sizes, info->block_rows);
  content->first_columns = firsts_of(info->column_sizes, info->block_columns);
  if (!content->first_rows || !content->first_columns) return FAIL_NO_HOST_MEMORY();
  return fetch(matrix, info, &content->blocks, stream);
}

static c_acc_status write_matrix(c_bsm_matrix matrix, const char *path, struct content *content,
                                 c_acc_stream stream) {
  TRY(c_bsm_query(matrix, &content->info));
  /* Without its ranks, a distributed matrix would pass for the blocks of this rank alone. */
  if (!content->info.ranks && ranks_of(matrix)) return FAIL_LOST_RANKS();
  TRY(c_bsm_ranks_enter(content->info.ranks));
  if (!path) return FAIL(C_ACC_ERROR_ARGUMENT, "path is NULL");
  const char *ending = strrchr(path, '.');
  content->is_compressed = ending && strcasecmp(ending, ".xz") == 0;
  TRY(download(matrix, content, stream));
  if (!content->blocks.is_here) return C_ACC_SUCCESS;
  locale_t locale = (locale_t)0;
  TRY(c_locale_enter(&locale));
  const bool is_stored = store(path, content);
  const int cause = errno;
  c_locale_leave(locale);
  if (is_stored) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_FILE, "cannot write %s: %s", path,
              content->is_compressed && cause == ENOTSUP ? "this c_acc was built without liblzma"
                                                         : strerror(cause));
}

c_acc_status c_bsm_write(c_bsm_matrix matrix, const char *path, c_acc_stream stream) {
  PROFILE_BEGIN();
  struct content content = {.info.size = sizeof content.info};
  c_acc_status status = write_matrix(matrix, path, &content, stream);
  status = c_bsm_ranks_agree(content.info.ranks, status);
  fetched_free(&content.blocks);
  free(content.first_rows);
  free(content.first_columns);
  PROFILE_END();
  return named(__func__, status);
}
