/* What the host's kernels need to know of AVX2 and of AVX-512. A kernel keeps a patch of C in
 * registers, which is some columns of a few vectors each.
 *
 * The file that includes this defines the type `real`, and VECTOR_BYTES as 32 or 64. */
#ifndef COMMON_HOST_VECTORS_H
#define COMMON_HOST_VECTORS_H

#include <immintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef real vector __attribute__((vector_size(VECTOR_BYTES)));

enum { LENGTH = VECTOR_BYTES / sizeof(real), MOST_VECTORS = 4 };

#define UNROLLED _Pragma("GCC unroll 32")
#define INLINED WITH_VECTORS static inline __attribute__((always_inline))

/* Hides a variable's value. The compiler would otherwise work out each column's addresses ahead of
 * the loops, and run out of registers. */
#define HIDE(variable) __asm__ volatile("" : "+r"(variable))

/* A patch's rows need not fill its vectors. An `ending` says how its columns end, and the load and
 * the store of vector `i` of a column touch nothing beyond that. */
#if VECTOR_BYTES == 64
/* With AVX-512F alone, GCC would move the mask into its register in every step. */
#  define WITH_VECTORS __attribute__((target("avx512f,avx512bw,avx512dq")))

typedef __mmask16 ending; /* a bit for every four bytes of the last vector */

static inline ending ending_of(int vectors, int rows) {
  return (ending)(0xffff >> (vectors * LENGTH - rows) * (sizeof(real) / 4));
}

INLINED vector column_load(int vectors, ending end, const real *column, ptrdiff_t i) {
  return (vector)_mm512_maskz_loadu_ps(i + 1 < vectors ? 0xffff : end, column + i * LENGTH);
}

INLINED void column_store(int vectors, ending end, real *column, ptrdiff_t i, vector value) {
  _mm512_mask_storeu_ps(column + i * LENGTH, i + 1 < vectors ? 0xffff : end, (__m512)value);
}

INLINED vector zero_vector(void) { return (vector){0}; }

INLINED vector broadcast(real value) {
  return sizeof(real) == 8 ? (vector)_mm512_set1_pd(value) : (vector)_mm512_set1_ps((float)value);
}

INLINED vector multiply_add(vector left, vector right, vector sum) {
  return sizeof(real) == 8 ? (vector)_mm512_fmadd_pd((__m512d)left, (__m512d)right, (__m512d)sum)
                           : (vector)_mm512_fmadd_ps((__m512)left, (__m512)right, (__m512)sum);
}
#else
#  define WITH_VECTORS __attribute__((target("avx2,fma")))

/* AVX2's masks take a register and are slow to store with. So the last vector is moved back to end
 * with the column, and computes some rows a second time. Only a lone vector needs a mask. */
typedef ptrdiff_t ending; /* the row at which the last vector begins, negative in a short column */

static inline ending ending_of(int vectors, int rows) {
  (void)vectors;
  return rows - LENGTH;
}

INLINED __m256i lone_mask(ending end) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32((int)((LENGTH + end) * (sizeof(real) / 4))),
                            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

INLINED vector column_load(int vectors, ending end, const real *column, ptrdiff_t i) {
  if (vectors == 1) return (vector)_mm256_maskload_ps((const float *)column, lone_mask(end));
  return (vector)_mm256_loadu_ps((const float *)(column + (i + 1 < vectors ? i * LENGTH : end)));
}

INLINED void column_store(int vectors, ending end, real *column, ptrdiff_t i, vector value) {
  if (vectors == 1 && end < 0)
    _mm256_maskstore_ps((float *)column, lone_mask(end), (__m256)value);
  else
    _mm256_storeu_ps((float *)(column + (i + 1 < vectors ? i * LENGTH : end)), (__m256)value);
}

INLINED vector broadcast(real value) {
  return sizeof(real) == 8 ? (vector)_mm256_set1_pd(value) : (vector)_mm256_set1_ps((float)value);
}

/* A patch takes all 16 registers. Given intrinsics in place of these two, GCC keeps a register for
 * the zero, moves the sums about, or loads A again. */
INLINED vector zero_vector(void) {
  vector zero;
  __asm__ volatile("vxorps %x0, %x0, %x0" : "=x"(zero));
  return zero;
}

INLINED vector multiply_add(vector left, vector right, vector sum) {
  if (sizeof(real) == 8)
    __asm__ volatile("vfmadd231pd %2, %1, %0" : "+x"(sum) : "x"(left), "x"(right));
  else
    __asm__ volatile("vfmadd231ps %2, %1, %0" : "+x"(sum) : "x"(left), "x"(right));
  return sum;
}
#endif

/* Sets the bytes from an element of B to those beside it, in columns that lie `across` bytes apart.
 * AVX2's few columns can keep them in registers, where GCC would work some out in every step. */
INLINED void patch_find_offsets(int columns, ptrdiff_t across, ptrdiff_t *offsets) {
  UNROLLED
  for (int j = 0; j < columns; ++j) {
    offsets[j] = j * across;
    if (VECTOR_BYTES == 32 && j > 0) HIDE(offsets[j]);
  }
}

static inline real element_at(const real *start, ptrdiff_t bytes) {
  return *(const real *)((const char *)start + bytes);
}

/* One step along k: adds a column of A times a row of B. The sums are column-major.
 *
 * One factor is held in registers while the other passes through a single one. That is A, unless
 * its vectors would not fit beside the sums, as AVX2's four do not. */
INLINED void patch_add_step(int vectors, int columns, ending end, const real *a, const real *b,
                            const ptrdiff_t *offsets, vector *sums) {
  vector held[MOST_VECTORS];
  if (VECTOR_BYTES == 32 && vectors == MOST_VECTORS) {
    UNROLLED
    for (int j = 0; j < columns; ++j) held[j] = broadcast(element_at(b, offsets[j]));
    UNROLLED
    for (int i = 0; i < vectors; ++i) {
      const vector left = column_load(vectors, end, a, i);
      UNROLLED
      for (int j = 0; j < columns; ++j)
        sums[i + j * vectors] = multiply_add(left, held[j], sums[i + j * vectors]);
    }
    return;
  }
  UNROLLED
  for (int i = 0; i < vectors; ++i) held[i] = column_load(vectors, end, a, i);
  UNROLLED
  for (int j = 0; j < columns; ++j) {
    const vector right = broadcast(element_at(b, offsets[j]));
    UNROLLED
    for (int i = 0; i < vectors; ++i)
      sums[i + j * vectors] = multiply_add(held[i], right, sums[i + j * vectors]);
  }
}

/* Keeps GCC from putting an addition off, for which it would spill the operands. */
INLINED vector settled(vector value) {
#ifndef __clang__
  __asm__ volatile("" : "+v"(value));
#endif
  return value;
}

/* Adds the sums to a patch in memory. All loads come first, since vectors may overlap, and since a
 * load that follows a masked store to its line waits for that to retire. */
INLINED void patch_add_sums(int vectors, int columns, ending end, vector *sums, real *patch,
                            ptrdiff_t stride) {
  UNROLLED
  for (int pass = 0; pass < 2; ++pass) {
    real *column = patch;
    UNROLLED
    for (int j = 0; j < columns; ++j, column += stride) {
      HIDE(column);
      UNROLLED
      for (int i = 0; i < vectors; ++i) {
        vector *const sum = &sums[i + j * vectors];
        if (pass == 0) *sum = settled(*sum + column_load(vectors, end, column, i));
        if (pass == 1) column_store(vectors, end, column, i, *sum);
      }
    }
  }
}

/* These apply a macro to each size of patch that has `v` vectors and up to so many columns. */
#define COLUMNS_TO_3(DO, v) DO(v, 1) DO(v, 2) DO(v, 3)
#define COLUMNS_TO_4(DO, v) COLUMNS_TO_3(DO, v) DO(v, 4)
#define COLUMNS_TO_6(DO, v) COLUMNS_TO_4(DO, v) DO(v, 5) DO(v, 6)
#define COLUMNS_TO_8(DO, v) COLUMNS_TO_6(DO, v) DO(v, 7) DO(v, 8)
#define COLUMNS_TO_9(DO, v) COLUMNS_TO_8(DO, v) DO(v, 9)
#define COLUMNS_TO_13(DO, v) COLUMNS_TO_9(DO, v) DO(v, 10) DO(v, 11) DO(v, 12) DO(v, 13)

#endif
