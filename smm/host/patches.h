/* The microkernel for AVX2 and for AVX-512, as use_patches. Its arithmetic is that of libxsmm's,
 * but between the steps it prefetches the blocks that come next, which would otherwise arrive
 * late from L3.
 *
 * The file that includes this defines what common/host/vectors.h needs. AVX-512's patches have so
 * many columns that the registers could not hold their addresses, unless B is transposed. */
#ifndef SMM_HOST_PATCHES_H
#define SMM_HOST_PATCHES_H

#include "common/arithmetic.h"
#include "common/host/vectors.h"
#include "microkernel.h"

#include <string.h>

/* `fitting_columns` are those whose sums fit into the registers, by the vectors in each. A patch
 * with fewer than HIDING_SUMS cannot keep both multipliers busy, and has room for twice as many.
 * TURN is the steps in one turn of the innermost loop: AVX2's take little time each. */
#if VECTOR_BYTES == 64
enum { MOST_COLUMNS = 13, HIDING_SUMS = 8, TURN = 1, BATCH_BYTES = 32 << 10 };
static const int fitting_columns[MOST_VECTORS + 1] = {0, MOST_COLUMNS, MOST_COLUMNS, 9, 6};
#  define SIZES(DO)                                                                                \
    COLUMNS_TO_13(DO, 1) COLUMNS_TO_13(DO, 2) COLUMNS_TO_9(DO, 3) COLUMNS_TO_6(DO, 4)
#else
enum { MOST_COLUMNS = 6, HIDING_SUMS = 7, TURN = 4, BATCH_BYTES = 22 << 10 };
static const int fitting_columns[MOST_VECTORS + 1] = {0, MOST_COLUMNS, MOST_COLUMNS, 4, 3};
#  define SIZES(DO) COLUMNS_TO_6(DO, 1) COLUMNS_TO_6(DO, 2) COLUMNS_TO_4(DO, 3) COLUMNS_TO_3(DO, 4)
#endif

enum { LINE_BYTES = 64 };

/* Some patches of one size, side by side. It is passed in a register. */
struct strip {
  uint8_t row, rows, column, patches;
  int32_t prefetched; /* the bytes of each coming pair that earlier strips have prefetched */
};

/* How a patch moves along k. These are copies of the area's numbers, so they stay in registers. */
struct walk {
  int k;
  ptrdiff_t left_step, right_step, prefetch_step, offsets[MOST_COLUMNS];
};

/* Where a patch is along k, in its blocks and in the one that it prefetches. */
struct cursor {
  const char *left, *right, *coming;
};

/* A small patch has a second set of sums for every other step, or each would wait for the last. */
INLINED int sets_of_sums(int vectors, int columns) {
  return vectors * columns < HIDING_SUMS ? 2 : 1;
}

INLINED void add_step(int vectors, int columns, ending end, const struct walk *walk,
                      struct cursor *at, vector *sums) {
  HIDE(at->left);
  HIDE(at->right);
  patch_add_step(vectors, columns, end, (const real *)at->left, (const real *)at->right,
                 walk->offsets, sums);
  at->left += walk->left_step;
  at->right += walk->right_step;
}

/* One step or two. A small patch is bound by its loads, and so does not prefetch. */
INLINED void add_steps(int steps, int vectors, int columns, ending end, const struct walk *walk,
                       struct cursor *at, vector *sums) {
  const int sets = sets_of_sums(vectors, columns);
  if (sets == 1) {
    __builtin_prefetch(at->coming, 0, 2);
    at->coming += steps * walk->prefetch_step;
    HIDE(at->coming);
  }
  add_step(vectors, columns, end, walk, at, sums);
  if (steps == 2) add_step(vectors, columns, end, walk, at, sums + (sets - 1) * vectors * columns);
}

INLINED void add_pair(int vectors, int columns, ending end, const struct walk *walk,
                      struct cursor at, vector *sums) {
  const int turn = MAX(TURN, sets_of_sums(vectors, columns));
  unsigned steps = (unsigned)walk->k;
  HIDE(steps);
  if (turn > 1 && steps & 1) add_step(vectors, columns, end, walk, &at, sums);
  if (turn > 2 && steps & 2) add_steps(2, vectors, columns, end, walk, &at, sums);
  for (steps /= turn; steps; --steps) {
    add_steps(MIN(turn, 2), vectors, columns, end, walk, &at, sums);
    if (turn > 2) add_steps(2, vectors, columns, end, walk, &at, sums);
  }
}

/* tile += left * right, for each pair. */
INLINED void add_strip(int vectors, int columns, const struct area *area, const char *const *left,
                       const char *const *right, int count, real *tile, struct strip strip) {
  if (vectors == 1) strip.row = 0; /* it is, and this frees a register */
  const int size = vectors * columns, sets = sets_of_sums(vectors, columns);
  const ptrdiff_t across = VECTOR_BYTES == 64 ? (ptrdiff_t)sizeof(real) : area->right_across;
  const ending end = ending_of(vectors, strip.rows);
  struct walk walk = {area->k, area->left_step, area->right_step,
                      .prefetch_step = area->prefetch_step};
  patch_find_offsets(columns, across, walk.offsets);
  ptrdiff_t column = strip.column;
  do {
    vector sums[MOST_VECTORS * MOST_COLUMNS];
    HIDE(column);
    UNROLLED
    for (int i = 0; i < sets * size; ++i) sums[i] = zero_vector();
    const bool is_past_right = strip.prefetched >= area->right_prefetched;
    const char *const *coming = (is_past_right ? left : right) + MIN(count, LOOKAHEAD);
    const ptrdiff_t prefetched = strip.prefetched - (is_past_right ? area->right_prefetched : 0);
    int pair = 0;
    do
      add_pair(vectors, columns, end, &walk,
               (struct cursor){left[pair] + strip.row * sizeof(real), right[pair] + column * across,
                               coming[pair] + prefetched},
               sums);
    while (++pair < count);
    UNROLLED
    for (int i = size; i < sets * size; ++i) sums[i - size] += sums[i];
    patch_add_sums(vectors, columns, end, sums, tile + strip.row + column * area->tile_height,
                   area->tile_height);
    column += columns;
    strip.prefetched += (int32_t)area->prefetch_step * area->k;
  } while (--strip.patches);
}

/* Each size of patch gets a function, with all registers to itself. */
typedef void strip_function(const struct area *area, const char *const *left,
                            const char *const *right, int count, real *tile, struct strip strip);

#define DEFINE_STRIP(vectors, columns)                                                             \
  WITH_VECTORS static void add_strip_##vectors##_##columns(                                        \
      const struct area *area, const char *const *left, const char *const *right, int count,       \
      real *tile, struct strip strip) {                                                            \
    add_strip(vectors, columns, area, left, right, count, tile, strip);                            \
  }
#define LIST_STRIP(vectors, columns) [vectors][columns] = add_strip_##vectors##_##columns,

SIZES(DEFINE_STRIP)

static strip_function *const strips[MOST_VECTORS + 1][MOST_COLUMNS + 1] = {SIZES(LIST_STRIP)};

static inline void add_area(const struct area *area, const char *const *left,
                            const char *const *right, int count, real *tile) {
  const int patch_prefetches = (int)area->prefetch_step * area->k;
  int row = 0, prefetched = 0;
  for (int part = 0; part < area->vectors.large + area->vectors.small; ++part) {
    const bool is_small = part >= area->vectors.large;
    const int vectors = area->vectors.size - is_small,
              rows = MIN(area->height - row, vectors * LENGTH);
    const struct parts columns = area->columns[is_small];
    strips[vectors][columns.size](
        area, left, right, count, tile,
        (struct strip){(uint8_t)row, (uint8_t)rows, 0, columns.large, prefetched});
    prefetched += columns.large * patch_prefetches;
    if (columns.small)
      strips[vectors][columns.size - 1](area, left, right, count, tile,
                                        (struct strip){(uint8_t)row, (uint8_t)rows,
                                                       (uint8_t)(columns.large * columns.size),
                                                       columns.small, prefetched});
    prefetched += columns.small * patch_prefetches;
    row += rows;
  }
}

/* For the smallest blocks, going through the parts would take as long as a product. */
static void run_one_patch(const struct microkernel *self, const char **a, const char **b, int count,
                          void *tile) {
  const struct area *area = &self->upper;
  strips[area->vectors.size][self->n](area, a, b, count, tile,
                                      (struct strip){.rows = (uint8_t)self->m, .patches = 1});
}

static void run(const struct microkernel *self, const char **a, const char **b, int count,
                void *tile) {
  const int m = self->m, n = self->n, top = self->upper.height;
  real turned[LENGTH * MAX_TILE_EDGE];
  if (top < m) memset(turned, 0, sizeof *turned * (size_t)(n * (m - top)));
  for (int batch; count > 0; count -= batch, a += batch, b += batch) {
    batch = MIN(self->batch, count);
    add_area(&self->upper, a, b, batch, tile);
    if (top == m) continue;
    for (int i = 0; i < batch; ++i) a[i] += (size_t)top * sizeof(real);
    add_area(&self->lower, b, a, batch, turned);
  }
  for (int i = top; i < m; ++i)
    for (int j = 0; j < n; ++j) ((real *)tile)[i + j * m] += turned[j + (i - top) * n];
}

static struct parts parts_of(int total, int most) {
  const int count = DIVIDE_UP(total, most), size = DIVIDE_UP(total, count),
            small = count * size - total;
  return (struct parts){(uint8_t)size, (uint8_t)(count - small), (uint8_t)small};
}

/* Returns the number of patches. */
static int cut_area(struct area *area, int width) {
  if (!area->height || !width) return 0;
  const struct parts vectors = area->vectors =
      parts_of(DIVIDE_UP(area->height, LENGTH), MOST_VECTORS);
  const struct parts *columns = area->columns;
  area->columns[0] = parts_of(width, fitting_columns[vectors.size]);
  if (vectors.small) area->columns[1] = parts_of(width, fitting_columns[vectors.size - 1]);
  return vectors.large * (columns[0].large + columns[0].small) +
         vectors.small * (columns[1].large + columns[1].small);
}

/* The first patches of the upper area prefetch B, and the others A. If there are none, the lower
 * area prefetches B, which is its left factor. */
static void share_prefetches(struct microkernel *microkernel, int upper_patches,
                             int lower_patches) {
  const int m = microkernel->m, n = microkernel->n, row_bytes = n * (int)sizeof(real);
  if (!upper_patches) {
    if (lower_patches) microkernel->lower.prefetch_step = DIVIDE_UP(row_bytes, lower_patches);
    return;
  }
  struct area *upper = &microkernel->upper;
  /* A often recurs, and B seldom does. So B gets at least a step for each of its cache lines. */
  const int patches_for_b = MIN(
      upper_patches, MAX(DIVIDE_UP(upper_patches * n, m + n), DIVIDE_UP(row_bytes, LINE_BYTES)));
  upper->prefetch_step = DIVIDE_UP(row_bytes, patches_for_b);
  upper->right_prefetched = patches_for_b * (int)upper->prefetch_step * upper->k;
}

static inline void use_patches(struct microkernel *microkernel) {
  const struct problem *problem = &microkernel->problem;
  const bool is_transposed = problem->layout == C_SMM_B_TRANSPOSED;
  /* The last rows may fill little of a vector. Their transpose then takes fewer multiplications. */
  const int m = microkernel->m, n = microkernel->n, k = problem->k, rest = m % LENGTH,
            bytes = sizeof(real);
  const bool turns_rest = is_transposed && rest * DIVIDE_UP(n, LENGTH) + (m > LENGTH ? 5 : 2) < n;
  const int top = turns_rest ? m - rest : m;
  struct area *upper = &microkernel->upper, *lower = &microkernel->lower;
  *upper = (struct area){top,
                         k,
                         m,
                         problem->m * bytes,
                         is_transposed ? problem->n * bytes : bytes,
                         .right_across = is_transposed ? bytes : k * bytes};
  *lower = (struct area){n, k, n, upper->right_step, upper->left_step, .right_across = bytes};
  share_prefetches(microkernel, cut_area(upper, n), cut_area(lower, m - top));
  const bool is_one_patch =
      top == m && upper->vectors.size * LENGTH >= m && upper->columns[0].size == n;
  microkernel->run = is_one_patch ? run_one_patch : run;
  microkernel->batch = MAX(1, BATCH_BYTES / MAX(1, (m + n) * k * bytes));
}

#endif
