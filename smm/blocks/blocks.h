/* A client's list of blocks, checked. */
#ifndef SMM_BLOCKS_H
#define SMM_BLOCKS_H

#include "smm/base/problem.h"

enum { MAX_LAUNCHED_BLOCKS = 1 << 30 /* so that the kernels can count them in an int */ };

struct blocks {
  int device;
  c_smm_blocks given;
  c_smm_format format; /* for the width of its indices */
  size_t element_bytes;
};

/* Checks the numbers that both operations read. */
c_acc_status blocks_read(const c_smm_blocks *theirs, c_acc_stream stream, struct blocks *blocks);

c_acc_status blocks_check_indices(const struct blocks *blocks, const char *name,
                                  const void *indices);

static inline const void *blocks_indices_from(const struct blocks *blocks, const void *indices,
                                              int64_t first) {
  return (const char *)indices + (size_t)first * format_index_bytes(blocks->format);
}

#endif
