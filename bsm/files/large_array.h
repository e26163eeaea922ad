#ifndef BSM_FILES_LARGE_ARRAY_H
#define BSM_FILES_LARGE_ARRAY_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Like calloc, but also for a count of 0, and on huge pages. With small ones, the page faults take
 * as long as the work on the array. */
static inline void *large_array(int64_t count, size_t bytes_each) {
  const size_t huge_page = 2 << 20, bytes = (size_t)count * bytes_each;
  char *array = calloc((size_t)count + 1, bytes_each);
  const size_t skipped = -(uintptr_t)array % huge_page;
  if (array && bytes >= skipped + huge_page)
    madvise(array + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
  return array;
}

#endif
