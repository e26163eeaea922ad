/* The memory of one kind and one device: which freed block serves an allocation, how much to ask of
 * the plugin if none does, and what to give back. docs/memory.md has the rules. */
#ifndef ACC_POOL_H
#define ACC_POOL_H

#include "free_blocks.h"

struct pool;

/* Gives each device an empty pool of each kind. Destroying them leaves their blocks alone. */
c_acc_status pools_create(void);
void pools_destroy(void);

struct pool *pool_of(const struct device *device, c_acc_memory_kind kind);

/* Reuses memory that only work on `ordered_by`, which may be NULL, can still touch. If there is
 * none, gets a new segment. */
c_acc_status pool_allocate(struct device *device, c_acc_memory_kind kind, size_t bytes,
                           struct stream *ordered_by, void **pointer);

/* Takes a retired block, with its fence placed, that held an allocation of `bytes`. */
c_acc_status pool_return(struct block *block, size_t bytes);

/* From now on the limit stays as it is set. */
c_acc_status pool_set_limit(struct pool *pool, uint64_t bytes);

/* Gives back the idle segments, and forgets what the pool has learnt of the client's needs. */
c_acc_status pool_release(struct pool *pool);

c_acc_pool_info pool_usage(struct pool *pool);

/* Of all free blocks, in idle segments or not. */
uint64_t pool_free_bytes(struct pool *pool);

struct bin_usage pool_bin_usage(struct pool *pool, int bin);

#endif
