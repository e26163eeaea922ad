/* Keeps the kernels for transposes and norms, one for each device and variant, until finalize. */
#ifndef SMM_BLOCK_KERNEL_H
#define SMM_BLOCK_KERNEL_H

#include "common/arithmetic.h"
#include "variant.h"

#include <pthread.h>
#include <stdatomic.h>

struct block_kernel {
  int device;
  struct variant variant;
  _Atomic uint64_t calls, blocks; /* for which it was asked */

  atomic_bool is_built;
  pthread_mutex_t building;
  c_acc_kernel compiled;
  struct group group;
};

/* The kernel may not be built yet. */
c_acc_status block_kernel_find(int device, const struct variant *variant,
                               struct block_kernel **kernel);

/* Finds the kernel, and builds it if need be. That holds up no other kernel. */
c_acc_status block_kernel_get(int device, const struct variant *variant,
                              struct block_kernel **kernel);

/* The most blocks for one launch, if each takes `groups` groups, or shares one with others. */
static inline int block_kernel_batch(const struct block_kernel *kernel, int groups) {
  return MAX_LAUNCHED_THREADS / DIVIDE_UP(kernel->group.threads, kernel->group.blocks) / groups;
}

/* No other thread may use a kernel meanwhile. */
c_acc_status block_kernels_clear(void);

#endif
