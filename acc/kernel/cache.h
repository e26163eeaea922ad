/* Compiled kernels in memory, in front of those on disk. */
#ifndef ACC_CACHE_H
#define ACC_CACHE_H

#include "c_acc.h"
#include "cache_file.h"

struct cache_request {
  const char *key; /* everything that the binary depends on */
  void *context;
  c_acc_status (*compile)(void *context, struct binary *binary);
  c_acc_status (*use)(void *context, const struct binary *binary);
};

/* Calls `use` with the key's binary, after `compile` if no cache has it. Threads with the same key
 * wait for one compilation; those with other keys do not wait. */
c_acc_status cache_use(const struct cache_request *request);

void cache_clear(void);

#endif
