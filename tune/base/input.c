#include "input.h"

#include "common/xz.h"
#include "program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct decoder {
  const char *path;
  FILE *file;
  struct xz *xz;
};

static ssize_t decode(void *cookie, char *text, size_t capacity) {
  const struct decoder *decoder = cookie;
  const ssize_t bytes = xz_read(decoder->xz, text, capacity);
  if (bytes < 0 && errno == EBADMSG)
    die("%s is not an xz file, or is damaged or cut short", decoder->path);
  return bytes;
}

static int close_decoder(void *cookie) {
  struct decoder *decoder = cookie;
  xz_end(decoder->xz);
  fclose(decoder->file);
  free(decoder);
  return 0;
}

static FILE *decompressed(const char *path, FILE *file) {
  struct decoder *decoder = allocate_zeroed(1, sizeof *decoder);
  *decoder = (struct decoder){path, file, xz_begin_reading(file)};
  if (!decoder->xz && errno == ENOTSUP)
    die("this c_acc was built without liblzma; use: xzcat %s | c_acc ..., with - for the file",
        path);
  FILE *text =
      fopencookie(decoder, "r", (cookie_io_functions_t){.read = decode, .close = close_decoder});
  if (!text || !decoder->xz) die("out of host memory");
  return text;
}

FILE *input_open(const char *path) {
  static bool has_used_stdin;
  if (strcmp(path, "-") == 0) {
    if (has_used_stdin) die("- is named twice, but standard input can be read only once");
    has_used_stdin = true;
    return stdin;
  }
  FILE *file = fopen(path, "r");
  if (!file) die("cannot read %s: %s", path, strerror(errno));
  const char *ending = strrchr(path, '.');
  return ending && strcasecmp(ending, ".xz") == 0 ? decompressed(path, file) : file;
}
