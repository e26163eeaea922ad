/* A client's list of blocks, checked. */
#ifndef SMM_BLOCKS_H
#define SMM_BLOCKS_H

#include "common/type.h"

struct blocks {
  int device;
  c_smm_blocks given;
  size_t index_bytes, element_bytes;
};

/* Checks the numbers that both operations read. */
c_acc_status blocks_read(const c_smm_blocks *theirs, c_acc_stream stream, struct blocks *blocks);

c_acc_status blocks_check_indices(const struct blocks *blocks, const char *name,
                                  const void *indices);

static inline const void *blocks_indices_from(const struct blocks *blocks, const void *indices,
                                              int64_t first) {
  return (const char *)indices + (size_t)first * blocks->index_bytes;
}

static inline bool blocks_are_wide(const struct blocks *blocks) {
  return blocks->index_bytes == sizeof(int64_t);
}

static inline int64_t blocks_index_at(const struct blocks *blocks, const void *indices,
                                      int64_t at) {
  return blocks_are_wide(blocks) ? ((const int64_t *)indices)[at] : ((const int32_t *)indices)[at];
}

#endif
