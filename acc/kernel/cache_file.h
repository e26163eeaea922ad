/* Compiled kernels on disk: a file for each key, shared between processes without a lock. The
 * cache can only save time: whatever goes wrong here is a miss, logged when verbose. */
#ifndef ACC_CACHE_FILE_H
#define ACC_CACHE_FILE_H

#include <stdbool.h>
#include <stddef.h>

struct binary {
  void *data; /* from malloc */
  size_t bytes;
};

bool cache_file_read(const char *key, struct binary *binary);

void cache_file_write(const char *key, const struct binary *binary);

#endif
