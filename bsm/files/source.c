#include "source.h"

#include "common/arithmetic.h"
#include "common/xz.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Small enough to stay in the cache until it is parsed. */
enum { CHUNK_BYTES = 1 << 16 };

static c_acc_status cannot_read(const struct source *source) {
  if (errno == EBADMSG) return FAIL_IN(source, "%s", "the xz data is damaged or cut short");
  const c_acc_status status = errno == ENOMEM ? C_ACC_ERROR_OUT_OF_MEMORY : C_ACC_ERROR_FILE;
  return FAIL(status, "cannot read %s: %s", source->path, strerror(errno));
}

/* Appends a chunk to the bytes that are still to be taken. */
static c_acc_status refill(struct source *source) {
  const size_t kept = (size_t)(source->end - source->next);
  memmove(source->buffer, source->next, kept);
  char *chunk = source->buffer + kept;
  const ssize_t bytes = source->xz ? xz_read(source->xz, chunk, CHUNK_BYTES)
                                   : (ssize_t)fread(chunk, 1, CHUNK_BYTES, source->file);
  if (bytes < 0 || ferror(source->file)) return cannot_read(source);
  source->has_ended = bytes < CHUNK_BYTES;
  source->next = source->buffer;
  source->end = chunk + bytes;
  *source->end = '\0';
  return C_ACC_SUCCESS;
}

c_acc_status source_open(const char *path, struct source *source) {
  *source = (struct source){.path = path, .file = fopen(path, "re")};
  struct stat status;
  if (!source->file || fstat(fileno(source->file), &status) != 0) return cannot_read(source);
  const int first = ungetc(getc(source->file), source->file);
  if (ferror(source->file)) return cannot_read(source);
  if (first == XZ_FIRST_BYTE) {
    source->xz = xz_begin_reading(source->file);
    if (!source->xz && errno == ENOTSUP)
      return FAIL_IN(source, "%s", "this c_acc was built without liblzma; unpack it with unxz");
    if (!source->xz) return FAIL_NO_HOST_MEMORY();
  }
  if (!S_ISREG(status.st_mode) ||
      __builtin_mul_overflow(status.st_size, source->xz ? XZ_MAX_RATIO : 1, &source->most_bytes))
    source->most_bytes = INT64_MAX;
  source->next = source->end = source->buffer = malloc(MAX_LINE_BYTES + CHUNK_BYTES + 1);
  if (!source->buffer) return FAIL_NO_HOST_MEMORY();
  TRY(refill(source));
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (source_begins_with(source, byte_order_mark)) source->next += strlen(byte_order_mark);
  return C_ACC_SUCCESS;
}

void source_close(struct source *source) {
  xz_end(source->xz);
  if (source->file) fclose(source->file);
  free(source->buffer);
}

bool source_begins_with(const struct source *source, const char *text) {
  return strncmp(source->next, text, strlen(text)) == 0;
}

c_acc_status source_next_line(struct source *source, char **line) {
  for (*line = NULL; source->next < source->end || !source->has_ended;) {
    char *start = source->next, *stop = start + strcspn(start, "\r\n");
    const bool is_too_long = stop - start > MAX_LINE_BYTES;
    if (stop == source->end && !source->has_ended && !is_too_long) {
      TRY(refill(source));
      continue;
    }
    source->line_number += !(source->is_after_carriage_return && *start == '\n');
    if (is_too_long) return FAIL_AT(source, "the line is longer than %d bytes", MAX_LINE_BYTES);
    if (stop < source->end && !*stop)
      return FAIL_AT(source, "%s",
                     "this is not ASCII or UTF-8 text; the only binary formats that are read are "
                     "xz and DBCSR's");
    source->is_after_carriage_return = *stop == '\r';
    source->next = stop + (stop < source->end);
    *stop = '\0';
    start = after_blanks(start);
    if (!*start) continue;
    *line = start;
    break;
  }
  return C_ACC_SUCCESS;
}

c_acc_status source_take(struct source *source, const char *part, int64_t bytes, void **data) {
  if (bytes > source->most_bytes)
    return FAIL_IN(source, "%s would take %" PRId64 " bytes, more than the file can hold", part,
                   bytes);
  int64_t taken = 0, room = 0;
  do {
    if (source->next == source->end && !source->has_ended) TRY(refill(source));
    const int64_t more = MIN(bytes - taken, source->end - source->next);
    if (!more && bytes) return FAIL_IN(source, "the file is cut short in %s", part);
    if (taken + more >= room) {
      room = MIN(bytes, 2 * (taken + more)) + 1;
      void *larger = realloc(*data, (size_t)room);
      if (!larger) return FAIL_NO_HOST_MEMORY();
      *data = larger;
    }
    memcpy((char *)*data + taken, source->next, (size_t)more);
    source->next += more;
    taken += more;
  } while (taken < bytes);
  return C_ACC_SUCCESS;
}

c_acc_status source_skip_rest(struct source *source) {
  for (source->next = source->end; !source->has_ended; source->next = source->end)
    TRY(refill(source));
  return C_ACC_SUCCESS;
}
