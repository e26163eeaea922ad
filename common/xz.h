/* Reads or writes an open file through xz. After a failure, errno has the cause. */
#ifndef COMMON_XZ_H
#define COMMON_XZ_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* No text begins with this byte. */
#define XZ_FIRST_BYTE 0xfd

/* A match of 273 bytes takes at least 0.3 bits, so no file expands by more than this. */
#define XZ_MAX_RATIO 8192

struct xz;

/* These return NULL with ENOTSUP in a build without liblzma. The file stays the caller's. */
struct xz *xz_begin_reading(FILE *file);
struct xz *xz_begin_writing(FILE *file);

/* Fills `data` unless the file ends, and returns the count of bytes or -1. Several streams are read
 * as one. EBADMSG means that the file is not xz, or is damaged or cut short. */
ssize_t xz_read(struct xz *xz, void *data, size_t capacity);

bool xz_write(struct xz *xz, const void *data, size_t bytes, bool is_last);

/* NULL is ignored. */
void xz_end(struct xz *xz);

#endif
