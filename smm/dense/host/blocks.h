/* Defines one function of tile.h. The includer defines its name as MULTIPLY_TILE, and `real`.
 *
 * A complex product is computed as a real one of twice the rows and twice the depth: x + iy of A is
 * packed as the columns (x, y) and (-y, x), and an element of B as its two parts, one above the
 * other. That is Van Zee's 1m method, and has the same operations as the complex product. */
#include "common/host/processor.h"
#include "tile.h"

#include <string.h>

/* Adds a packed strip of A times a packed strip of B to the first rows and columns of a patch. */
typedef void patch_function(int depth, const real *a, const real *b, real *c, int64_t ldc, int rows,
                            int columns);

#define UNROLLED _Pragma("GCC unroll 24")

/* A patch is PATCH_COLUMNS of so many vectors, which with their operands fill the registers. */
#define DEFINE_PATCH(name, attributes, vector_bytes, vectors)                                      \
  attributes static void name(int depth, const real *a, const real *b, real *c, int64_t ldc,       \
                              int rows, int columns) {                                             \
    typedef real vector                                                                            \
        __attribute__((vector_size(vector_bytes), aligned(sizeof(real)), may_alias));              \
    enum { ROWS = sizeof(vector) / sizeof(real) * (vectors) };                                     \
    vector sums[PATCH_COLUMNS][vectors] = {0};                                                     \
    for (int j = 0; j < columns; ++j) __builtin_prefetch(c + j * ldc + rows - 1, 1);               \
    _Pragma("GCC unroll 2") for (int l = 0; l < depth; ++l, a += ROWS, b += PATCH_COLUMNS) {       \
      UNROLLED for (int at = 0; at < PATCH_COLUMNS * (vectors); ++at)                              \
          sums[at / (vectors)][at % (vectors)] +=                                                  \
          ((const vector *)a)[at % (vectors)] * b[at / (vectors)];                                 \
    }                                                                                              \
    const bool is_whole = rows == ROWS && columns == PATCH_COLUMNS;                                \
    real part[PATCH_COLUMNS][ROWS];                                                                \
    UNROLLED for (int at = 0; at < PATCH_COLUMNS * (vectors); ++at) {                              \
      const int j = at / (vectors), i = at % (vectors);                                            \
      if (is_whole)                                                                                \
        ((vector *)(c + j * ldc))[i] += sums[j][i];                                                \
      else                                                                                         \
        ((vector *)part[j])[i] = sums[j][i];                                                       \
    }                                                                                              \
    for (int j = 0; j < columns && !is_whole; ++j)                                                 \
      for (int i = 0; i < rows; ++i) c[i + j * ldc] += part[j][i];                                 \
  }

struct patch {
  patch_function *add;
  int rows;
};

DEFINE_PATCH(add_portably, , 16, 2)
#ifdef __x86_64__
DEFINE_PATCH(add_with_avx2, __attribute__((target("avx2,fma"))), 32, 2)
DEFINE_PATCH(add_with_avx512, __attribute__((target("avx512f"))), 64, 4)
#endif

static struct patch fastest_patch(void) {
#ifdef __x86_64__
  if (processor_has_avx512()) return (struct patch){add_with_avx512, 4 * 64 / sizeof(real)};
  if (processor_has_avx2()) return (struct patch){add_with_avx2, 2 * 32 / sizeof(real)};
#endif
  return (struct patch){add_portably, 2 * 16 / sizeof(real)};
}

/* A block of op(A) or op(B). The steps count reals, and the sizes count elements. */
struct block {
  const real *start;
  int64_t edge_step, depth_step;
  int edge, depth;
  real sign; /* of the imaginary parts */
};

static struct block block_of(const char *matrix, int64_t leading, c_smm_operation operation,
                             bool runs_along_k, int parts, int64_t first, int edge,
                             int64_t first_step, int depth) {
  const int64_t edge_step = parts * (runs_along_k ? leading : 1),
                depth_step = parts * (runs_along_k ? 1 : leading);
  return (struct block){(const real *)matrix + first * edge_step + first_step * depth_step,
                        edge_step,
                        depth_step,
                        edge,
                        depth,
                        operation == C_SMM_OP_C ? -1 : 1};
}

/* Packs `count` elements of the block's edge as a strip `width` reals wide, times `factor`. */
C_ACC_FUNCTION void pack_strip(real *restrict to, const real *restrict from, struct block block,
                               int count, int width, const real *factor, int parts, bool is_a) {
  const real u = factor[0], v = factor[parts - 1];
  for (int l = 0; l < block.depth; ++l, to += parts * width, from += block.depth_step)
    for (int i = 0; i < count; ++i) {
      const real x = from[i * block.edge_step],
                 y = block.sign * from[i * block.edge_step + parts - 1];
      if (parts == 1) {
        to[i] = is_a ? x : u * x;
      } else if (is_a) {
        to[2 * i] = to[width + 2 * i + 1] = x;
        to[2 * i + 1] = y;
        to[width + 2 * i] = -y;
      } else {
        to[i] = u * x - v * y;
        to[width + i] = u * y + v * x;
      }
    }
}

/* The last strip is filled up with zeros. Constants let the compiler vectorise the usual ones. */
C_ACC_FUNCTION void pack(real *to, struct block block, int width, const real *factor, int parts,
                         bool is_a) {
  const int each = is_a ? width / parts : width, reals = width * parts * block.depth;
  for (int first = 0; first < block.edge; first += each, to += reals) {
    const real *from = block.start + first * block.edge_step;
    if (block.edge - first < each) {
      memset(to, 0, (size_t)reals * sizeof *to);
      pack_strip(to, from, block, block.edge - first, width, factor, parts, is_a);
    } else {
      pack_strip(to, from, block, each, width, factor, parts, is_a);
    }
  }
}

/* As in BLAS, a beta of zero clears even a NaN. */
static void scale(const struct product *tile, real *c, int reals) {
  const int parts = type_parts(tile->type);
  const real *beta = (const real *)&tile->beta, u = beta[0], v = beta[1];
  if (u == 1 && v == 0) return;
  for (int64_t j = 0; j < tile->sizes.n; ++j, c += parts * tile->sizes.ldc) {
    if (u == 0 && v == 0) {
      memset(c, 0, (size_t)reals * sizeof *c);
    } else if (v == 0) {
      for (int i = 0; i < reals; ++i) c[i] *= u;
    } else {
      for (int i = 0; i < reals; i += 2) {
        const real x = c[i], y = c[i + 1];
        c[i] = u * x - v * y;
        c[i + 1] = u * y + v * x;
      }
    }
  }
}

C_ACC_FUNCTION void multiply_blocks(const struct product *tile, real *packs, int parts) {
  const struct patch patch = fastest_patch();
  const gemm_sizes sizes = tile->sizes;
  const real *alpha = (const real *)&tile->alpha;
  const int m = (int)sizes.m, n = (int)sizes.n;
  const int64_t ldc = parts * sizes.ldc;
  real *packed_a = packs, *packed_b = packs + BLOCK_ROWS * BLOCK_DEPTH;
  if (!sizes.k) scale(tile, (real *)tile->c, parts * m);

  for (int64_t l = 0; l < sizes.k; l += BLOCK_DEPTH / parts) {
    const int depth = (int)MIN(BLOCK_DEPTH / parts, sizes.k - l);
    pack(packed_b,
         block_of(tile->b, sizes.ldb, tile->transb, tile->transb == C_SMM_OP_N, parts, 0, n, l,
                  depth),
         PATCH_COLUMNS, alpha, parts, false);
    for (int top = 0; top < m; top += BLOCK_ROWS / parts) {
      const int rows = MIN(BLOCK_ROWS / parts, m - top);
      real *c = (real *)tile->c + parts * top;
      pack(packed_a,
           block_of(tile->a, sizes.lda, tile->transa, tile->transa != C_SMM_OP_N, parts, top, rows,
                    l, depth),
           patch.rows, alpha, parts, true);
      if (l == 0) scale(tile, c, parts * rows);
      for (int j = 0; j < n; j += PATCH_COLUMNS)
        for (int i = 0; i < parts * rows; i += patch.rows)
          patch.add(parts * depth, packed_a + i * parts * depth, packed_b + j * parts * depth,
                    c + i + j * ldc, ldc, MIN(patch.rows, parts * rows - i),
                    MIN(PATCH_COLUMNS, n - j));
    }
  }
}

void MULTIPLY_TILE(const struct product *tile, void *packs) {
  if (type_parts(tile->type) == 1)
    multiply_blocks(tile, packs, 1);
  else
    multiply_blocks(tile, packs, 2);
}
