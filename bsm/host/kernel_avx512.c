/* The kernel for AVX-512. A patch of the sums stays in registers over all terms, whatever their
 * depths, and each step of k prefetches a little of what comes next. */
#include "kernel.h"

#ifdef __x86_64__
#  include <immintrin.h>

#  define AVX512 __attribute__((target("avx512f")))
#  define INLINED AVX512 static inline __attribute__((always_inline))
#  define UNROLLED _Pragma("GCC unroll 32")

enum { VECTOR_BYTES = 64, MOST_VECTORS = 4, MOST_COLUMNS = 8, MOST_SUMS = 24 };

/* One source serves both types: a vector of floats is passed around as one of doubles. */
INLINED __m512d load(bool is_single, __mmask16 mask, const char *from) {
  return is_single ? (__m512d)_mm512_maskz_loadu_ps(mask, from)
                   : _mm512_maskz_loadu_pd((__mmask8)mask, from);
}

INLINED void store(bool is_single, __mmask16 mask, char *to, __m512d vector) {
  if (is_single)
    _mm512_mask_storeu_ps(to, mask, (__m512)vector);
  else
    _mm512_mask_storeu_pd(to, (__mmask8)mask, vector);
}

INLINED __m512d add(bool is_single, __m512d x, __m512d y) {
  return is_single ? (__m512d)_mm512_add_ps((__m512)x, (__m512)y) : _mm512_add_pd(x, y);
}

INLINED __m512d multiply_add(bool is_single, __m512d a, const char *b, __m512d sum) {
  return is_single
             ? (__m512d)_mm512_fmadd_ps((__m512)a, _mm512_set1_ps(*(const float *)b), (__m512)sum)
             : _mm512_fmadd_pd(a, _mm512_set1_pd(*(const double *)b), sum);
}

/* `row` is in bytes. `last_rows` are those that the last vector of each column has. */
INLINED void add_patch(bool is_single, int vectors, int columns, struct sum *sum, ptrdiff_t row,
                       ptrdiff_t column, __mmask16 last_rows) {
  const ptrdiff_t real = is_single ? sizeof(float) : sizeof(double), stride = sum->stride * real;
  char *patch = sum->sums + row + column * stride;
  __m512d sums[MOST_COLUMNS][MOST_VECTORS];
  UNROLLED
  for (int j = 0; j < columns; ++j) {
    UNROLLED
    for (int i = 0; i < vectors; ++i) {
      sums[j][i] = _mm512_setzero_pd();
      if (vectors > 1) __builtin_prefetch(patch + j * stride + i * VECTOR_BYTES, 1);
    }
  }

  struct span *span = sum->coming;
  const struct term *term = sum->terms, *end = term + sum->count;
  do {
    const ptrdiff_t across = term->b_stride * real;
    const char *a = term->a + row, *b = term->b + column * across, *b_end = b + term->depth * real;
    const uintptr_t step = span->step;
    uintptr_t coming = span->start;
    do {
      __builtin_prefetch((const char *)coming, 0, 2);
      coming += step;
      __m512d left[MOST_VECTORS];
      UNROLLED
      for (int i = 0; i < vectors; ++i)
        left[i] = load(is_single, i + 1 < vectors ? 0xffff : last_rows, a + i * VECTOR_BYTES);
      UNROLLED
      for (int j = 0; j < columns; ++j) {
        UNROLLED
        for (int i = 0; i < vectors; ++i)
          sums[j][i] = multiply_add(is_single, left[i], b + j * across, sums[j][i]);
      }
      a += stride;
      b += real;
      __asm__(""
              : "+r"(b)); /* or the compiler keeps a pointer for each column, and moves each on */
    } while (b != b_end);
    span->start = coming;
    span += coming >= span->end;
  } while (++term != end);
  sum->coming = span;

  /* All loads come first: one that follows a masked store to its line waits for that to retire. */
  UNROLLED
  for (int pass = 0; pass < 2; ++pass) {
    UNROLLED
    for (int j = 0; j < columns; ++j) {
      UNROLLED
      for (int i = 0; i < vectors; ++i) {
        const __mmask16 rows = i + 1 < vectors ? 0xffff : last_rows;
        char *at = patch + j * stride + i * VECTOR_BYTES;
        if (pass == 0)
          sums[j][i] = add(is_single, sums[j][i], load(is_single, rows, at));
        else
          store(is_single, rows, at, sums[j][i]);
      }
    }
  }
}

/* The next part of what is left. The last two parts are even, since a small patch is slow. */
static inline int next_part(int left, int most) {
  return left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
}

#  define SIZE(vectors, columns)                                                                   \
  case ((vectors)-1) * MOST_COLUMNS + (columns):                                                   \
    add_patch(is_single, vectors, columns, sum, row, column, last_rows);                           \
    break;
#  define SIZES_TO_6(v) SIZE(v, 1) SIZE(v, 2) SIZE(v, 3) SIZE(v, 4) SIZE(v, 5) SIZE(v, 6)
#  define SIZES_TO_8(v) SIZES_TO_6(v) SIZE(v, 7) SIZE(v, 8)

INLINED void add_patches(bool is_single, struct sum *sum) {
  const int lanes = VECTOR_BYTES / (is_single ? sizeof(float) : sizeof(double));
  for (int rows = sum->height, row = 0; rows > 0;) {
    const int vectors = next_part((rows + lanes - 1) / lanes, MOST_VECTORS);
    rows -= vectors * lanes;
    const __mmask16 last_rows = (__mmask16)(((1 << lanes) - 1) >> (rows < 0 ? -rows : 0));
    const int most_columns = vectors < MOST_VECTORS ? MOST_COLUMNS : MOST_SUMS / MOST_VECTORS;
    for (int column = 0, columns; column < sum->width; column += columns) {
      columns = next_part(sum->width - column, most_columns);
      switch ((vectors - 1) * MOST_COLUMNS + columns) {
        SIZES_TO_8(1)
        SIZES_TO_8(2)
        SIZES_TO_8(3)
        SIZES_TO_6(4)
      default: break;
      }
    }
    row += vectors * VECTOR_BYTES;
  }
}

AVX512 static void add_floats(struct sum *sum) { add_patches(true, sum); }

AVX512 static void add_doubles(struct sum *sum) { add_patches(false, sum); }

kernel_function *kernel_avx512(bool is_single) {
  if (!__builtin_cpu_supports("avx512f")) return NULL;
  return is_single ? add_floats : add_doubles;
}
#else
kernel_function *kernel_avx512(bool is_single) {
  (void)is_single;
  return NULL;
}
#endif
