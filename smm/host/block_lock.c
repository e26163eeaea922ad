#include "block_lock.h"

#include <sched.h>

enum { SPINS_BEFORE_YIELD = 1000 };

struct block_lock block_locks[1 << BLOCK_LOCK_BITS];

void block_lock_exchange(struct block_lock *held, struct block_lock *lock) {
  block_lock_release(held);
  while (atomic_exchange_explicit(&lock->is_taken, true, memory_order_acquire))
    for (unsigned spins = 0; atomic_load_explicit(&lock->is_taken, memory_order_relaxed); ++spins)
      if (spins > SPINS_BEFORE_YIELD) sched_yield();
}

void block_lock_release(struct block_lock *held) {
  if (held) atomic_store_explicit(&held->is_taken, false, memory_order_release);
}
