/* A kernel adds several products of real blocks, which may differ in depth, to one block of sums.
 * All blocks are column-major, and sizes count reals. */
#ifndef BSM_HOST_SUM_H
#define BSM_HOST_SUM_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_TERMS = 64, CACHE_LINE = 64 };

struct term {
  const char *a, *b;
  int32_t depth;    /* above 0 */
  int32_t b_stride; /* between columns */
};

/* Memory that is needed soon. A kernel may prefetch it, `step` bytes at a time, while it computes.
 */
struct span {
  uintptr_t start, end;
  uintptr_t step; /* 0 in the last span, which is never finished */
};

struct sum {
  const struct term *terms;
  int count; /* above 0 */
  int height, width;
  ptrdiff_t stride; /* between the columns of each A, and of the sums */
  char *sums;
  struct span *coming; /* the kernel moves this on, and the span's start */
};

typedef void kernel_function(struct sum *sum);

struct kernel {
  kernel_function *add;
  int patch_bytes, patch_columns; /* of a typical patch, which takes one step of k at a time */
};

/* These exist only on x86-64. */
kernel_function kernel_avx2_double, kernel_avx2_float, kernel_avx512_double, kernel_avx512_float;

#endif
