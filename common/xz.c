#include "xz.h"

#include <errno.h>
#include <stdlib.h>

#ifdef HAVE_LZMA
#  include <lzma.h>

enum { MAX_DECODER_BYTES = 1 << 30 };

/* Higher presets take several times as long, and gain little on digits. */
enum { PRESET = 1 };

struct xz {
  FILE *file;
  lzma_stream stream;
  bool has_ended;
  uint8_t buffer[1 << 16];
};

static struct xz *begin(FILE *file, bool is_writing) {
  struct xz *xz = calloc(1, sizeof *xz);
  if (!xz) return NULL;
  xz->file = file;
  if ((is_writing
           ? lzma_easy_encoder(&xz->stream, PRESET, LZMA_CHECK_CRC64)
           : lzma_stream_decoder(&xz->stream, MAX_DECODER_BYTES, LZMA_CONCATENATED)) == LZMA_OK)
    return xz;
  free(xz);
  errno = ENOMEM;
  return NULL;
}

static bool advance(struct xz *xz, bool is_last) {
  const lzma_ret result = lzma_code(&xz->stream, is_last ? LZMA_FINISH : LZMA_RUN);
  xz->has_ended = result == LZMA_STREAM_END;
  if (result == LZMA_OK || xz->has_ended) return true;
  errno = result == LZMA_MEM_ERROR || result == LZMA_MEMLIMIT_ERROR ? ENOMEM : EBADMSG;
  return false;
}

ssize_t xz_read(struct xz *xz, void *data, size_t capacity) {
  lzma_stream *stream = &xz->stream;
  stream->next_out = data;
  stream->avail_out = capacity;
  while (stream->avail_out && !xz->has_ended) {
    if (!stream->avail_in) {
      stream->next_in = xz->buffer;
      stream->avail_in = fread(xz->buffer, 1, sizeof xz->buffer, xz->file);
      if (ferror(xz->file)) return -1;
    }
    if (!advance(xz, feof(xz->file))) return -1;
  }
  return (ssize_t)(capacity - stream->avail_out);
}

bool xz_write(struct xz *xz, const void *data, size_t bytes, bool is_last) {
  lzma_stream *stream = &xz->stream;
  stream->next_in = data;
  stream->avail_in = bytes;
  while (stream->avail_in || (is_last && !xz->has_ended)) {
    stream->next_out = xz->buffer;
    stream->avail_out = sizeof xz->buffer;
    if (!advance(xz, is_last)) return false;
    const size_t made = sizeof xz->buffer - stream->avail_out;
    if (fwrite(xz->buffer, 1, made, xz->file) != made) return false;
  }
  return true;
}

void xz_end(struct xz *xz) {
  if (xz) lzma_end(&xz->stream);
  free(xz);
}
#else
static struct xz *begin(FILE *file, bool is_writing) {
  (void)file, (void)is_writing;
  errno = ENOTSUP;
  return NULL;
}

ssize_t xz_read(struct xz *xz, void *data, size_t capacity) {
  (void)xz, (void)data, (void)capacity;
  return -1;
}

bool xz_write(struct xz *xz, const void *data, size_t bytes, bool is_last) {
  (void)xz, (void)data, (void)bytes, (void)is_last;
  return false;
}

void xz_end(struct xz *xz) { (void)xz; }
#endif

struct xz *xz_begin_reading(FILE *file) {
  return begin(file, false);
}

struct xz *xz_begin_writing(FILE *file) {
  return begin(file, true);
}
