#include "pool_bound.h"

#include "common/arithmetic.h"

#include <pthread.h>

enum { MAX_DEVICES = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  uint64_t first, widened; /* both 0 until the bound is widened */
} bounds[MAX_DEVICES];

static uint64_t present_bound(int device) {
  c_acc_pool_info pool = {.size = sizeof pool};
  c_acc_pool_query(device, C_ACC_MEMORY_DEVICE, &pool);
  return pool.limit_bytes;
}

void pool_bound_widen(const struct call *call) {
  const int device = call->device;
  /* As c_acc_pool_limit describes it. */
  const uint64_t first = MIN(call->info.memory_bytes / 8, (uint64_t)4 << 30);
  const uint64_t wanted = MIN(call->peak_bytes / 2 * 3, call->info.memory_bytes / 3 * 2);
  if (wanted <= first || device >= MAX_DEVICES) return;
  pthread_mutex_lock(&lock);
  const uint64_t present = present_bound(device);
  if (wanted > present && present == MAX(first, bounds[device].widened) &&
      c_acc_pool_limit(device, C_ACC_MEMORY_DEVICE, wanted) == C_ACC_SUCCESS) {
    bounds[device].first = first;
    bounds[device].widened = wanted;
  }
  pthread_mutex_unlock(&lock);
}

void pool_bounds_restore(void) {
  for (int device = 0; device < MAX_DEVICES; ++device) {
    if (bounds[device].widened && present_bound(device) == bounds[device].widened)
      c_acc_pool_limit(device, C_ACC_MEMORY_DEVICE, bounds[device].first);
    bounds[device].first = bounds[device].widened = 0;
  }
}
