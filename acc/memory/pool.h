/* Freed blocks of one kind and one device, kept for reuse up to a limit. */
#ifndef ACC_POOL_H
#define ACC_POOL_H

#include "block.h"

enum { POOL_BINS_PER_DOUBLING = 8, POOL_BINS = 64 * POOL_BINS_PER_DOUBLING };

struct pool;

/* Gives each device an empty pool of each kind. Destroying them leaves their blocks alone. */
c_acc_status pools_create(void);
void pools_destroy(void);

struct pool *pool_of(const struct device *device, c_acc_memory_kind kind);

/* Reuses a block that only work on `ordered_by`, which may be NULL, can still touch. If there is
 * none, gets a new one. */
c_acc_status pool_allocate(struct device *device, c_acc_memory_kind kind, size_t bytes,
                           const struct stream *ordered_by, void **pointer);

/* Takes a retired block, with its fence placed, that held an allocation of `bytes`. */
c_acc_status pool_return(struct block *block, size_t bytes);

c_acc_status pool_set_limit(struct pool *pool, uint64_t bytes);

c_acc_pool_info pool_usage(struct pool *pool);

/* The blocks that wait in one bin, which are of about one size. */
struct bin_usage {
  size_t count, bytes, largest;
};

struct bin_usage pool_bin_usage(struct pool *pool, int bin);

#endif
