/* The kernel for AVX2 and for AVX-512, as add_patches. A patch of the sums stays in registers over
 * all terms, whatever their depths, and each step of k prefetches a little of what comes next. The
 * file that includes this defines what common/host/vectors.h needs. */
#ifndef BSM_HOST_PATCHES_H
#define BSM_HOST_PATCHES_H

#include "common/arithmetic.h"
#include "common/host/vectors.h"
#include "sum.h"

#if VECTOR_BYTES == 64
enum { MOST_COLUMNS = 8, MOST_SUMS = 24 };
#  define SIZES(DO) COLUMNS_TO_8(DO, 1) COLUMNS_TO_8(DO, 2) COLUMNS_TO_8(DO, 3) COLUMNS_TO_6(DO, 4)
#else
enum { MOST_COLUMNS = 6, MOST_SUMS = 12 };
#  define SIZES(DO) COLUMNS_TO_6(DO, 1) COLUMNS_TO_6(DO, 2) COLUMNS_TO_4(DO, 3) COLUMNS_TO_3(DO, 4)
#endif

INLINED void add_patch(int vectors, int columns, struct sum *sum, ptrdiff_t row, ptrdiff_t column,
                       ending end) {
  const ptrdiff_t stride = sum->stride;
  real *patch = (real *)sum->sums + row + column * stride, *at = patch;
  vector sums[MOST_SUMS];
  UNROLLED
  for (int j = 0; j < columns; ++j, at += stride) {
    UNROLLED
    for (int i = 0; i < vectors; ++i) {
      sums[i + j * vectors] = zero_vector();
      if (vectors > 1 && i * VECTOR_BYTES % CACHE_LINE == 0) __builtin_prefetch(at + i * LENGTH, 1);
    }
  }

  struct span *span = sum->coming;
  const struct term *term = sum->terms, *last = term + sum->count;
  do {
    const ptrdiff_t across = term->b_stride;
    const real *a = (const real *)term->a + row, *b = (const real *)term->b + column * across;
    const real *b_end = b + term->depth;
    ptrdiff_t offsets[MOST_COLUMNS];
    patch_find_offsets(columns, across * (ptrdiff_t)sizeof(real), offsets);
    const uintptr_t step = span->step;
    uintptr_t coming = span->start;
    while (b != b_end) { /* with do and while, GCC 12 keeps half of AVX2's sums in memory */
      __builtin_prefetch((const char *)coming, 0, 2);
      patch_add_step(vectors, columns, end, a, b, offsets, sums);
      coming += step;
      a += stride;
      ++b;
      HIDE(b);
    }
    span->start = coming;
    span += coming >= span->end;
  } while (++term != last);
  sum->coming = span;
  patch_add_sums(vectors, columns, end, sums, patch, stride);
}

/* Each size of patch gets a function, with all registers to itself. */
#define DEFINE_PATCH(vectors, columns)                                                             \
  WITH_VECTORS static void add_patch_##vectors##_##columns(struct sum *sum, ptrdiff_t row,         \
                                                           ptrdiff_t column, ending end) {         \
    add_patch(vectors, columns, sum, row, column, end);                                            \
  }
#define LIST_PATCH(vectors, columns) [vectors][columns] = add_patch_##vectors##_##columns,

SIZES(DEFINE_PATCH)

static void (*const patches[MOST_VECTORS + 1][MOST_COLUMNS + 1])(struct sum *, ptrdiff_t, ptrdiff_t,
                                                                 ending) = {SIZES(LIST_PATCH)};

/* The next part of what is left. The last two parts are even, since a small patch is slow. AVX2's
 * are all near that limit, so there the last three are. */
static inline int next_part(int left, int most) {
  if (left <= 2 * most) return left <= most ? left : (left + 1) / 2;
  return VECTOR_BYTES == 32 && left <= 3 * most ? (left + 2) / 3 : most;
}

/* A patch with fewer rows has more columns, and so loads A less often. AVX2's is worth its fewer
 * rows only where it then takes all columns at once, and leaves no lone vector. */
static inline int most_vectors_for(const struct sum *sum) {
  if (sum->height <= MOST_VECTORS * LENGTH || sum->width <= MOST_SUMS / MOST_VECTORS)
    return MOST_VECTORS;
  if (VECTOR_BYTES == 64 || sum->width <= MOST_SUMS / 3) return 3;
  return sum->width <= MOST_COLUMNS && DIVIDE_UP(sum->height, LENGTH) % 2 == 0 ? 2 : MOST_VECTORS;
}

static inline void add_patches(struct sum *sum) {
  const int most_vectors = most_vectors_for(sum);
  for (int row = 0, rows; row < sum->height; row += rows) {
    const int left = sum->height - row;
    const int vectors = next_part(DIVIDE_UP(left, LENGTH), most_vectors);
    const int most_columns = MIN(MOST_COLUMNS, MOST_SUMS / vectors);
    rows = MIN(left, vectors * LENGTH);
    const ending end = ending_of(vectors, rows);
    for (int column = 0, columns; column < sum->width; column += columns) {
      columns = next_part(sum->width - column, most_columns);
      patches[vectors][columns](sum, row, column, end);
    }
  }
}

#endif
