/* How many threads take one block, in the kernels that go through the blocks' elements. */
#ifndef BSM_TEAMS_H
#define BSM_TEAMS_H

#include "bsm/base/partition.h"
#include "bsm/base/storage.h"
#include "launcher.h"

/* A thread gets about 16 elements of an average block, and not thousands of the largest. The choice
 * depends on the block sizes alone, so that a norm always has the same bits. */
static inline int team_threads(const struct partition *rows, const struct partition *columns,
                               int least) {
  const double mean =
      (double)rows->total / MAX(1, rows->count) * (double)columns->total / MAX(1, columns->count);
  const double wanted = MAX(mean / 8, (double)rows->largest * columns->largest / 512);
  int threads = least;
  while (threads < GROUP_THREADS && 2 * threads <= wanted) threads *= 2;
  return threads;
}

static inline c_acc_grid team_each(int64_t blocks, int threads) {
  return thread_each(blocks * threads);
}

/* The groups that share each block along axis 1. They are several only if blocks are very large. */
static inline uint32_t sharing_groups(const struct storage *storage) {
  enum { GROUP_ELEMENTS = 1 << 16 };
  return (uint32_t)MAX(1, storage->elements / MAX(1, storage->blocks) / GROUP_ELEMENTS);
}

#endif
