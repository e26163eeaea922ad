#include "input.h"

#include "program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifdef HAVE_LZMA
#  include <lzma.h>

struct decoder {
  const char *path;
  FILE *file;
  lzma_stream stream;
  bool has_ended;
  uint8_t buffer[1 << 16];
};

static ssize_t decode(void *cookie, char *text, size_t capacity) {
  struct decoder *decoder = cookie;
  lzma_stream *stream = &decoder->stream;
  stream->next_out = (uint8_t *)text;
  stream->avail_out = capacity;
  while (stream->avail_out && !decoder->has_ended) {
    if (!stream->avail_in) {
      stream->next_in = decoder->buffer;
      stream->avail_in = fread(decoder->buffer, 1, sizeof decoder->buffer, decoder->file);
      if (ferror(decoder->file)) return -1;
    }
    const lzma_ret result = lzma_code(stream, feof(decoder->file) ? LZMA_FINISH : LZMA_RUN);
    decoder->has_ended = result == LZMA_STREAM_END;
    if (result != LZMA_OK && !decoder->has_ended)
      die("%s is not an xz file, or is damaged or cut short", decoder->path);
  }
  return (ssize_t)(capacity - stream->avail_out);
}

static int close_decoder(void *cookie) {
  struct decoder *decoder = cookie;
  lzma_end(&decoder->stream);
  fclose(decoder->file);
  free(decoder);
  return 0;
}

static FILE *decompressed(const char *path, FILE *file) {
  struct decoder *decoder = allocate_zeroed(1, sizeof *decoder);
  decoder->path = path;
  decoder->file = file;
  FILE *text =
      fopencookie(decoder, "r", (cookie_io_functions_t){.read = decode, .close = close_decoder});
  if (!text || lzma_stream_decoder(&decoder->stream, 1 << 30, LZMA_CONCATENATED) != LZMA_OK)
    die("out of host memory");
  return text;
}
#else
static FILE *decompressed(const char *path, FILE *file) {
  (void)file;
  die("this c_acc was built without liblzma; use: xzcat %s | c_acc bench -", path);
}
#endif

FILE *input_open(const char *path) {
  if (strcmp(path, "-") == 0) return stdin;
  FILE *file = fopen(path, "r");
  if (!file) die("cannot read %s: %s", path, strerror(errno));
  const char *ending = strrchr(path, '.');
  return ending && strcasecmp(ending, ".xz") == 0 ? decompressed(path, file) : file;
}
