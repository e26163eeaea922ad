/* A microkernel for double with B transposed. Its arithmetic is that of libxsmm's, but between the
 * steps it prefetches the B blocks that come next, which would otherwise arrive late from L3. */
#include "microkernel.h"

#ifdef __x86_64__
#  include "common/arithmetic.h"

#  include <immintrin.h>
#  include <string.h>

#  define VECTORISED __attribute__((target("avx512f")))
#  define INLINED VECTORISED static inline __attribute__((always_inline))
#  define UNROLLED _Pragma("GCC unroll 32")

enum {
  WIDTH = 8,
  MOST_VECTORS = 4,
  MOST_COLUMNS = 13,
  HIDING_SUMS = 8, /* independent ones, that keep both multipliers busy */
  BATCH_BYTES = 32 << 10
};

/* The columns whose sums fit into the registers, by the vectors in each. */
static const int fitting_columns[MOST_VECTORS + 1] = {0, MOST_COLUMNS, MOST_COLUMNS, 9, 6};

/* tile += left * transpose(right), for each pair. */
struct product {
  const char *const *left, *const *right;
  const char *const *coming; /* blocks to prefetch */
  int count, k;
  ptrdiff_t left_height, right_height, tile_height;
};

/* The part of the tile that is in registers at a time, and its part of the prefetches, in bytes. */
struct patch {
  int row, column;
  __mmask8 last_rows;
  int prefetch_start, prefetch_step;
};

INLINED void add_step(int vectors, int columns, __mmask8 last_rows, const double *left,
                      const double *right, __m512d *sums) {
  __m512d column[MOST_VECTORS];
  UNROLLED
  for (ptrdiff_t i = 0; i < vectors; ++i)
    column[i] = _mm512_maskz_loadu_pd(i + 1 < vectors ? 0xff : last_rows, left + i * WIDTH);
  UNROLLED
  for (int j = 0; j < columns; ++j) {
    UNROLLED
    for (int i = 0; i < vectors; ++i)
      sums[i + j * vectors] =
          _mm512_fmadd_pd(column[i], _mm512_set1_pd(right[j]), sums[i + j * vectors]);
  }
}

/* All loads come first: one that follows a masked store to its line waits for that to retire. */
INLINED void add_sums(int vectors, int columns, __mmask8 last_rows, __m512d *sums, double *tile,
                      ptrdiff_t height) {
  UNROLLED
  for (int pass = 0; pass < 2; ++pass) {
    UNROLLED
    for (ptrdiff_t j = 0; j < columns; ++j) {
      UNROLLED
      for (ptrdiff_t i = 0; i < vectors; ++i) {
        const __mmask8 rows = i + 1 < vectors ? 0xff : last_rows;
        if (pass == 0)
          sums[i + j * vectors] += _mm512_maskz_loadu_pd(rows, tile + j * height + i * WIDTH);
        else
          _mm512_mask_storeu_pd(tile + j * height + i * WIDTH, rows, sums[i + j * vectors]);
      }
    }
  }
}

/* A small patch has a second set of sums for every other step, or each would wait for the last. */
INLINED void add_patch(int vectors, int columns, const struct product *product,
                       const struct patch *patch, double *tile) {
  const ptrdiff_t left_height = product->left_height, right_height = product->right_height;
  const __mmask8 last_rows = patch->last_rows;
  const int size = vectors * columns, sets = size < HIDING_SUMS ? 2 : 1;
  __m512d sums[MOST_VECTORS * MOST_COLUMNS];
  UNROLLED
  for (int i = 0; i < sets * size; ++i) sums[i] = _mm512_setzero_pd();
  for (int pair = 0; pair < product->count; ++pair) {
    const double *left = (const double *)product->left[pair] + patch->row;
    const double *right = (const double *)product->right[pair] + patch->column;
    const char *coming = product->coming[pair] + patch->prefetch_start;
    int k = product->k;
    for (; k >= sets; k -= sets, left += sets * left_height, right += sets * right_height) {
      if (sets == 1) __builtin_prefetch(coming, 0, 2);
      coming += patch->prefetch_step;
      add_step(vectors, columns, last_rows, left, right, sums);
      if (sets == 2)
        add_step(vectors, columns, last_rows, left + left_height, right + right_height,
                 sums + size);
    }
    if (sets == 2 && k) add_step(vectors, columns, last_rows, left, right, sums);
  }
  UNROLLED
  for (int i = size; i < sets * size; ++i) sums[i - size] += sums[i];
  add_sums(vectors, columns, last_rows, sums,
           tile + patch->row + patch->column * product->tile_height, product->tile_height);
}

#  define SIZE(vectors, columns)                                                                   \
  case (vectors) * (MOST_COLUMNS + 1) + (columns):                                                 \
    add_patch(vectors, columns, product, patch, tile);                                             \
    break;
#  define SIZES_TO_6(v) SIZE(v, 1) SIZE(v, 2) SIZE(v, 3) SIZE(v, 4) SIZE(v, 5) SIZE(v, 6)
#  define SIZES_TO_9(v) SIZES_TO_6(v) SIZE(v, 7) SIZE(v, 8) SIZE(v, 9)
#  define SIZES_TO_13(v) SIZES_TO_9(v) SIZE(v, 10) SIZE(v, 11) SIZE(v, 12) SIZE(v, 13)

VECTORISED static void add_any_patch(int vectors, int columns, const struct product *product,
                                     const struct patch *patch, double *tile) {
  switch (vectors * (MOST_COLUMNS + 1) + columns) {
    SIZES_TO_13(1)
    SIZES_TO_13(2)
    SIZES_TO_9(3)
    SIZES_TO_6(4)
  default: break;
  }
}

static inline void add_patches(const struct patches *cut, const struct product *product,
                               double *tile) {
  struct patch patch = {.prefetch_step = cut->prefetch_step};
  for (; patch.row < cut->height; patch.row += cut->rows) {
    const int rows = MIN(cut->rows, cut->height - patch.row), vectors = DIVIDE_UP(rows, WIDTH);
    patch.last_rows = (__mmask8)(0xff >> (vectors * WIDTH - rows));
    for (patch.column = 0; patch.column < cut->width; patch.column += cut->columns) {
      add_any_patch(vectors, MIN(cut->columns, cut->width - patch.column), product, &patch, tile);
      patch.prefetch_start += cut->prefetch_step * product->k;
    }
  }
}

static void run(const struct microkernel *self, struct pairs pairs, void *tile) {
  const struct patches *upper = &self->upper, *lower = &self->lower;
  const int m = self->m, n = self->n, top = upper->height;
  double turned[WIDTH * MAX_TILE_EDGE];
  if (top < m) memset(turned, 0, sizeof *turned * (size_t)(n * (m - top)));
  for (int at = 0; at < pairs.count; at += self->batch) {
    const int count = MIN(self->batch, pairs.count - at), k = self->problem.k;
    const char **a = pairs.a + at, **b = pairs.b + at, **coming = b + MIN(count, LOOKAHEAD);
    add_patches(upper,
                &(struct product){a, b, coming, count, k, self->problem.m, self->problem.n, m},
                tile);
    if (top == m) continue;
    for (int i = 0; i < count; ++i) a[i] += (size_t)top * sizeof(double);
    add_patches(lower,
                &(struct product){b, a, coming, count, k, self->problem.n, self->problem.m, n},
                turned);
  }
  for (int i = top; i < m; ++i)
    for (int j = 0; j < n; ++j) ((double *)tile)[i + j * m] += turned[j + (i - top) * n];
}

/* Together, the patches prefetch `prefetched` elements for each step. */
static struct patches cut_patches(int height, int width, int prefetched) {
  if (!height || !width) return (struct patches){0};
  const int vectors = even_part(DIVIDE_UP(height, WIDTH), MOST_VECTORS);
  const int columns = even_part(width, fitting_columns[vectors]);
  const int count = DIVIDE_UP(height, vectors * WIDTH) * DIVIDE_UP(width, columns);
  return (struct patches){height, width, vectors * WIDTH, columns,
                          DIVIDE_UP(prefetched * (int)sizeof(double), count)};
}

bool microkernel_use_avx512(struct microkernel *microkernel) {
  const struct problem *problem = &microkernel->problem;
  if (!__builtin_cpu_supports("avx512f") || problem->type != C_SMM_DOUBLE ||
      problem->layout != C_SMM_B_TRANSPOSED)
    return false;
  /* The last rows may fill little of a vector. Their transpose then takes fewer multiplications. */
  const int m = microkernel->m, n = microkernel->n, rest = m % WIDTH;
  const int top = rest * DIVIDE_UP(n, WIDTH) + (m > WIDTH ? 5 : 2) < n ? m - rest : m;
  microkernel->upper = cut_patches(top, n, n);
  microkernel->lower = cut_patches(n, m - top, top ? 0 : n);
  const bool is_one_patch =
      top == m && microkernel->upper.rows >= m && microkernel->upper.columns == n;
  const int fitting = BATCH_BYTES / MAX(1, (m + n) * problem->k * (int)sizeof(double));
  microkernel->batch = is_one_patch ? INT16_MAX : MAX(1, fitting);
  microkernel->run = run;
  return true;
}
#else
bool microkernel_use_avx512(struct microkernel *microkernel) {
  (void)microkernel;
  return false;
}
#endif
