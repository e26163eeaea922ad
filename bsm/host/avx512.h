/* The kernel for AVX-512, as add_patches. A patch of the sums stays in registers over all terms,
 * whatever their depths, and each step of k prefetches a little of what comes next. The file that
 * includes this defines the types `real` and `vector`, and MULTIPLY_ADD and BROADCAST. */
#ifndef BSM_HOST_AVX512_H
#define BSM_HOST_AVX512_H

#include "sum.h"

#include <immintrin.h>
#include <stdbool.h>

/* With AVX-512F alone, GCC would move the mask into its register in every step. */
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512dq")))
#define UNROLLED _Pragma("GCC unroll 32")

/* Hides a variable's value. The compiler would otherwise work out each column's addresses ahead of
 * the loops, and run out of registers. */
#define HIDE(variable) __asm__ volatile("" : "+r"(variable))

/* For both types, a mask has a bit for every four bytes. */
enum { MASK_BITS = 16, MOST_VECTORS = 4, MOST_COLUMNS = 8, MOST_SUMS = 24 };

/* `last_rows` are those that the last vector of each column has. */
AVX512 static inline __attribute__((always_inline)) void add_patch(int vectors, int columns,
                                                                   struct sum *sum, ptrdiff_t row,
                                                                   ptrdiff_t column,
                                                                   __mmask16 last_rows) {
  enum { LENGTH = sizeof(vector) / sizeof(real) };
  const ptrdiff_t stride = sum->stride;
  real *patch = (real *)sum->sums + row + column * stride, *at = patch;
  vector sums[MOST_COLUMNS][MOST_VECTORS];
  UNROLLED
  for (int j = 0; j < columns; ++j, at += stride) {
    UNROLLED
    for (int i = 0; i < vectors; ++i) {
      sums[j][i] = BROADCAST(0);
      if (vectors > 1) __builtin_prefetch(at + i * LENGTH, 1);
    }
  }

  struct span *span = sum->coming;
  const struct term *term = sum->terms, *end = term + sum->count;
  do {
    const ptrdiff_t across = term->b_stride;
    const real *a = (const real *)term->a + row, *b = (const real *)term->b + column * across;
    const real *b_end = b + term->depth;
    const uintptr_t step = span->step;
    uintptr_t coming = span->start;
    do {
      __builtin_prefetch((const char *)coming, 0, 2);
      vector left[MOST_VECTORS];
      UNROLLED
      for (int i = 0; i < vectors; ++i)
        left[i] =
            (vector)_mm512_maskz_loadu_ps(i + 1 < vectors ? 0xffff : last_rows, a + i * LENGTH);
      UNROLLED
      for (int j = 0; j < columns; ++j) {
        UNROLLED
        for (int i = 0; i < vectors; ++i)
          sums[j][i] = MULTIPLY_ADD(left[i], BROADCAST(b[j * across]), sums[j][i]);
      }
      coming += step;
      a += stride;
      ++b;
      HIDE(b);
    } while (b != b_end);
    span->start = coming;
    span += coming >= span->end;
  } while (++term != end);
  sum->coming = span;

  /* All loads come first: one that follows a masked store to its line waits for that to retire. */
  UNROLLED
  for (int pass = 0; pass < 2; ++pass) {
    at = patch;
    UNROLLED
    for (int j = 0; j < columns; ++j, at += stride) {
      HIDE(at);
      UNROLLED
      for (int i = 0; i < vectors; ++i) {
        const __mmask16 rows = i + 1 < vectors ? 0xffff : last_rows;
        if (pass == 0)
          sums[j][i] += (vector)_mm512_maskz_loadu_ps(rows, at + i * LENGTH);
        else
          _mm512_mask_storeu_ps(at + i * LENGTH, rows, (__m512)sums[j][i]);
      }
    }
  }
}

/* Each size of patch gets a function, with all registers to itself. */
#define SIZES_TO_6(DO, v) DO(v, 1) DO(v, 2) DO(v, 3) DO(v, 4) DO(v, 5) DO(v, 6)
#define SIZES_TO_8(DO, v) SIZES_TO_6(DO, v) DO(v, 7) DO(v, 8)
#define SIZES(DO) SIZES_TO_8(DO, 1) SIZES_TO_8(DO, 2) SIZES_TO_8(DO, 3) SIZES_TO_6(DO, 4)
#define DEFINE_PATCH(vectors, columns)                                                             \
  AVX512 static void add_patch_##vectors##_##columns(struct sum *sum, ptrdiff_t row,               \
                                                     ptrdiff_t column, __mmask16 last_rows) {      \
    add_patch(vectors, columns, sum, row, column, last_rows);                                      \
  }
#define LIST_PATCH(vectors, columns) [vectors][columns] = add_patch_##vectors##_##columns,

SIZES(DEFINE_PATCH)

static void (*const patches[MOST_VECTORS + 1][MOST_COLUMNS + 1])(struct sum *, ptrdiff_t, ptrdiff_t,
                                                                 __mmask16) = {SIZES(LIST_PATCH)};

/* The next part of what is left. The last two parts are even, since a small patch is slow. */
static inline int next_part(int left, int most) {
  return left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
}

static inline void add_patches(struct sum *sum) {
  const int bits_each = sizeof(real) / 4;
  /* A patch with fewer rows has more columns, and so loads A less often. */
  const bool is_tall = sum->height * bits_each > MOST_VECTORS * MASK_BITS;
  const int most_vectors = MOST_VECTORS - (is_tall && sum->width > MOST_SUMS / MOST_VECTORS);
  for (int left = sum->height * bits_each, row = 0; left > 0;) {
    const int vectors = next_part((left + MASK_BITS - 1) / MASK_BITS, most_vectors);
    const int most_columns = vectors < MOST_VECTORS ? MOST_COLUMNS : MOST_SUMS / MOST_VECTORS;
    left -= vectors * MASK_BITS;
    const __mmask16 last_rows = (__mmask16)(0xffff >> (left < 0 ? -left : 0));
    for (int column = 0, columns; column < sum->width; column += columns) {
      columns = next_part(sum->width - column, most_columns);
      patches[vectors][columns](sum, row, column, last_rows);
    }
    row += vectors * MASK_BITS / bits_each;
  }
}

#endif
