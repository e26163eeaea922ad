/* Keeps apart the threads that add into one C block, as atomics do on a GPU. */
#ifndef SMM_HOST_BLOCK_LOCK_H
#define SMM_HOST_BLOCK_LOCK_H

#include "smm/base/fibonacci_hash.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { BLOCK_LOCK_BITS = 12, BYTES_PER_LOCK = 1024 };

struct block_lock {
  alignas(64) atomic_bool is_taken;
};

extern struct block_lock block_locks[1 << BLOCK_LOCK_BITS];

static inline struct block_lock *block_lock_of(const void *block) {
  return &block_locks[fibonacci_hash((uintptr_t)block / BYTES_PER_LOCK, BLOCK_LOCK_BITS)];
}

/* In all three, `held` may be NULL. */
void block_lock_release(struct block_lock *held);
void block_lock_exchange(struct block_lock *held, struct block_lock *lock);

/* Returns the lock of `block`, taken. `held` is given up unless it is that same lock: neighbouring
 * blocks share one, so a thread seldom pays for taking it. */
static inline struct block_lock *block_lock_move(struct block_lock *held, const void *block) {
  struct block_lock *lock = block_lock_of(block);
  if (lock != held) block_lock_exchange(held, lock);
  return lock;
}

#endif
