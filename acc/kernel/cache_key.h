/* Everything that a kernel's binary depends on, as one text. */
#ifndef ACC_CACHE_KEY_H
#define ACC_CACHE_KEY_H

#include "c_acc.h"

#include <stdbool.h>

/* Whether the compiler will read files of the client's. No key can tell when those change. */
bool cache_key_misses_files(const char *text, const char *options);

/* `text` has the prelude and the source. The caller frees the key. NULL means out of memory. */
char *cache_key_of(const c_acc_device_info *device, const char *text, const char *options);

#endif
