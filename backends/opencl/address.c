#include "address.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct range {
  uintptr_t base, end;
  cl_mem buffer;
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static void *tree;

static int compare(const void *left, const void *right) {
  const struct range *a = left, *b = right;
  return (a->base >= b->end) - (a->end <= b->base);
}

/* The caller must hold the lock. */
static struct range *search(const void *pointer) {
  const struct range key = {(uintptr_t)pointer, (uintptr_t)pointer + 1, NULL};
  struct range *const *node = tfind(&key, &tree, compare);
  return node ? *node : NULL;
}

c_acc_status address_add(void *base, size_t bytes, cl_mem buffer) {
  struct range *range = malloc(sizeof *range);
  if (!range) return FAIL_NO_HOST_MEMORY();
  *range = (struct range){(uintptr_t)base, (uintptr_t)base + bytes, buffer};
  pthread_rwlock_wrlock(&lock);
  const bool is_added = tsearch(range, &tree, compare);
  pthread_rwlock_unlock(&lock);
  if (is_added) return C_ACC_SUCCESS;
  free(range);
  return FAIL_NO_HOST_MEMORY();
}

cl_mem address_remove(void *base, size_t *bytes) {
  pthread_rwlock_wrlock(&lock);
  struct range *range = search(base);
  tdelete(range, &tree, compare);
  pthread_rwlock_unlock(&lock);
  cl_mem buffer = range->buffer;
  *bytes = range->end - range->base;
  free(range);
  return buffer;
}

struct place address_find(const void *pointer) {
  struct place place = {NULL, 0};
  pthread_rwlock_rdlock(&lock);
  const struct range *range = search(pointer);
  if (range) place = (struct place){range->buffer, (uintptr_t)pointer - range->base};
  pthread_rwlock_unlock(&lock);
  return place;
}
