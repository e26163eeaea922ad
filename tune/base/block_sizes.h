#ifndef TUNE_BLOCK_SIZES_H
#define TUNE_BLOCK_SIZES_H

#include <stdint.h>

struct block_sizes {
  int32_t count;
  int32_t *of; /* the caller frees it */
};

/* Reads the file of --blocks: the sizes in order, one or several a line, after an optional title.
 */
struct block_sizes block_sizes_read(const char *path);

#endif
