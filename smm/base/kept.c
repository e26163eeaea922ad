#include "kept.h"

#include "common/status.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct entry {
  struct entry *older;
  const struct keeper *keeper;
  int device, key;
  pthread_mutex_t making;
  atomic_bool is_made;
  void *thing;
};

/* A program uses a few dozen things at most, so a list serves. */
static struct entry *_Atomic newest;
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static struct entry *find(const struct keeper *keeper, int device, int key) {
  struct entry *at = newest;
  while (at && (at->keeper != keeper || at->device != device || at->key != key)) at = at->older;
  return at;
}

static struct entry *add(const struct keeper *keeper, int device, int key) {
  pthread_mutex_lock(&adding);
  struct entry *entry = find(keeper, device, key);
  if (!entry && (entry = malloc(sizeof *entry))) {
    *entry = (struct entry){newest, keeper, device, key, .making = PTHREAD_MUTEX_INITIALIZER};
    newest = entry;
  }
  pthread_mutex_unlock(&adding);
  return entry;
}

c_acc_status kept_get(const struct keeper *keeper, const struct call *call, int key,
                      const void *request, void **thing) {
  struct entry *entry = find(keeper, call->device, key);
  if (!entry) entry = add(keeper, call->device, key);
  if (!entry) return FAIL_NO_HOST_MEMORY();
  if (!entry->is_made) {
    pthread_mutex_lock(&entry->making);
    const c_acc_status status =
        entry->is_made ? C_ACC_SUCCESS : keeper->make(call, request, &entry->thing);
    if (status != C_ACC_SUCCESS) entry->thing = NULL;
    entry->is_made = status == C_ACC_SUCCESS;
    pthread_mutex_unlock(&entry->making);
    TRY(status);
  }
  *thing = entry->thing;
  return C_ACC_SUCCESS;
}

c_acc_status kept_kernel_make(const struct call *call, const c_acc_kernel_source *source,
                              void **kernel) {
  c_acc_kernel made = NULL;
  const c_acc_status status = c_acc_kernel_create(call->device, source, &made);
  free((char *)source->text);
  *kernel = made;
  return status;
}

c_acc_status kept_kernel_destroy(void *kernel) { return c_acc_kernel_destroy(kernel); }

c_acc_status kept_clear(void) {
  c_acc_status result = C_ACC_SUCCESS;
  for (struct entry *entry; (entry = newest); free(entry)) {
    newest = entry->older;
    if (!entry->thing || !entry->keeper->destroy) continue;
    const c_acc_status status = entry->keeper->destroy(entry->thing);
    if (status != C_ACC_SUCCESS) result = status;
  }
  return result;
}
