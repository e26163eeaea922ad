#include "heap.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* These run before a sanitizer is ready. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define INTERPOSED __attribute__((visibility("default"))) EARLY

/* The function of the same name that comes next: the C library's, or a sanitizer's. */
#define NEXT(name)                                                                                 \
  static __typeof__(name) *next;                                                                   \
  if (!next) *(void **)&next = dlsym(RTLD_NEXT, #name)

#define MUST_FAIL() must_fail(__builtin_return_address(0))

_Thread_local struct heap_watch heap_watch;
static atomic_long live_blocks;
static void (*next_free)(void *); /* found ahead of its first use, since dlsym may free */

static bool is_ours(void *code) {
  struct dl_find_object object;
  if (_dl_find_object(code, &object) != 0) return false;
  const char *path = object.dlfo_link_map->l_name;
  return !*path ||
         ((strstr(path, "/libc_acc") || strstr(path, "/libc_smm") || strstr(path, "/libc_bsm")) &&
          !strstr(path, "/libc_acc_backend_test."));
}

EARLY static bool must_fail(void *caller) {
  if (heap_watch.scope == HEAP_NONE || (heap_watch.scope == HEAP_OURS && !is_ours(caller)) ||
      ++heap_watch.allocations != heap_watch.fail_at)
    return false;
  errno = ENOMEM;
  return true;
}

EARLY static void *counted(void *block) {
  if (!next_free) *(void **)&next_free = dlsym(RTLD_NEXT, "free");
  live_blocks += block != NULL;
  return block;
}

long heap_live_blocks(void) {
#ifdef __SANITIZE_ADDRESS__
  return 0;
#else
  return live_blocks;
#endif
}

INTERPOSED void *malloc(size_t bytes) {
  NEXT(malloc);
  return MUST_FAIL() ? NULL : counted(next(bytes));
}

INTERPOSED void *calloc(size_t count, size_t bytes) {
  NEXT(calloc);
  return MUST_FAIL() ? NULL : counted(next(count, bytes));
}

INTERPOSED void *aligned_alloc(size_t alignment, size_t bytes) {
  NEXT(aligned_alloc);
  return MUST_FAIL() ? NULL : counted(next(alignment, bytes));
}

INTERPOSED void *realloc(void *block, size_t bytes) {
  NEXT(realloc);
  if (MUST_FAIL()) return NULL;
  return block ? next(block, bytes) : counted(next(NULL, bytes));
}

INTERPOSED int posix_memalign(void **block, size_t alignment, size_t bytes) {
  NEXT(posix_memalign);
  const int error = MUST_FAIL() ? ENOMEM : next(block, alignment, bytes);
  live_blocks += !error;
  return error;
}

INTERPOSED void free(void *block) {
  if (!block) return;
  --live_blocks;
  next_free(block);
}
