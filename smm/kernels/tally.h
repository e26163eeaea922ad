/* What a reduction does with one element, and with the tallies of two parts of a vector. A device
 * and the host both compile this, each with its own loops. The host defines what element.h needs.
 */
#ifndef SMM_KERNELS_TALLY_H
#define SMM_KERNELS_TALLY_H

#include "element.h"
#include "vector_operations.h"

/* A number above LARGE or below SMALL is scaled before it is squared, as in J. L. Blue's norm. */
#if C_ACC_HAS_DOUBLE
typedef double accumulator;
#  define LARGE 0x1p450
#  define SMALL 0x1p-450
#  define SCALE_UP 0x1p600
#  define SCALE_DOWN 0x1p-600
#else
typedef float accumulator;
#  define LARGE 0x1p44f
#  define SMALL 0x1p-44f
#  define SCALE_UP 0x1p84f
#  define SCALE_DOWN 0x1p-84f
#endif

/* The square of any float fits a double. */
#define IS_LARGE(size) (sizeof(real) == sizeof(accumulator) && (size) > LARGE)
#define IS_SMALL(size) (sizeof(real) == sizeof(accumulator) && (size) < SMALL)

/* A sum has a real and an imaginary part. The Euclidean norm has the squares of the ordinary, the
 * large and the small numbers. The others use the first part alone, and the minimum is kept as the
 * maximum of the negated elements. */
typedef struct {
  accumulator part[TALLY_PARTS];
} tally;

C_ACC_FUNCTION bool takes_greatest(int reduction) { return reduction >= REDUCE_NORM_MAX; }
C_ACC_FUNCTION bool takes_y(int reduction) {
  return reduction == REDUCE_DOT || reduction == REDUCE_DOTU;
}

/* A NaN on either side is the result. */
C_ACC_FUNCTION accumulator greater(accumulator a, accumulator b) {
  return ((a > b) | (a != a)) ? a : b;
}

C_ACC_FUNCTION accumulator scale_for(accumulator size) {
  return IS_LARGE(size) ? SCALE_DOWN : IS_SMALL(size) ? SCALE_UP : 1;
}

C_ACC_FUNCTION accumulator magnitude(element x) {
  const accumulator u = fabs((accumulator)x.part[0]);
  if (PARTS == 1) return u;
  const accumulator v = fabs((accumulator)x.part[PARTS - 1]);
  const accumulator size = MAX(u, v), scale = scale_for(size);
  const accumulator back = IS_LARGE(size) ? SCALE_UP : IS_SMALL(size) ? SCALE_DOWN : 1;
  return sqrt(u * scale * (u * scale) + v * scale * (v * scale)) * back;
}

C_ACC_FUNCTION tally tally_of_nothing(int reduction) {
  const union {
    unsigned bits;
    float value;
  } infinity = {0x7f800000}; /* not every kernel language has a name for it */
  const tally nothing = {{reduction >= REDUCE_MAXIMUM ? -infinity.value : 0}};
  return nothing;
}

C_ACC_FUNCTION tally tally_add_square(tally found, accumulator number) {
  const accumulator size = fabs(number), scaled = size * scale_for(size), square = scaled * scaled;
  found.part[0] += (IS_LARGE(size) | IS_SMALL(size)) ? 0 : square;
  if (sizeof(real) < sizeof(accumulator)) return found;
  found.part[1] += IS_LARGE(size) ? square : 0;
  found.part[2] += IS_SMALL(size) ? square : 0;
  return found;
}

C_ACC_FUNCTION tally tally_add(int reduction, tally found, element x, element y) {
  const accumulator u = x.part[0];
  /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): a real type has no use for it */
  const accumulator v = reduction == REDUCE_DOT ? -x.part[PARTS - 1] : x.part[PARTS - 1];
  if (reduction == REDUCE_SUM) {
    found.part[0] += u;
    if (PARTS == 2) found.part[1] += v;
  } else if (takes_y(reduction)) {
    found.part[0] += PARTS == 2 ? u * y.part[0] - v * y.part[PARTS - 1] : u * y.part[0];
    if (PARTS == 2) found.part[1] += u * y.part[PARTS - 1] + v * y.part[0];
  } else if (reduction == REDUCE_NORM_2) {
    found = tally_add_square(found, u);
    if (PARTS == 2) found = tally_add_square(found, v);
  } else if (reduction == REDUCE_NORM_1) {
    found.part[0] += magnitude(x);
  } else if (reduction == REDUCE_NORM_MAX) {
    found.part[0] = greater(found.part[0], magnitude(x));
  } else {
    found.part[0] = greater(found.part[0], reduction == REDUCE_MINIMUM ? -u : u);
  }
  return found;
}

C_ACC_FUNCTION tally tally_join(int reduction, tally one, tally other) {
  if (takes_greatest(reduction))
    one.part[0] = greater(one.part[0], other.part[0]);
  else
    for (int p = 0; p < TALLY_PARTS; ++p) one.part[p] += other.part[p];
  return one;
}

C_ACC_FUNCTION accumulator root_of_squares(tally found) {
  const accumulator ordinary = found.part[0], large = found.part[1], small = found.part[2];
  if (large > 0) return sqrt(large + ordinary * SCALE_DOWN * SCALE_DOWN) * SCALE_UP;
  if (ordinary == 0) return sqrt(small) * SCALE_DOWN;
  return sqrt(ordinary + small * SCALE_DOWN * SCALE_DOWN);
}

C_ACC_FUNCTION void tally_store_result(int reduction, tally found, C_ACC_GLOBAL real *result) {
  if (reduction == REDUCE_NORM_2) found.part[0] = root_of_squares(found);
  result[0] = (real)(reduction == REDUCE_MINIMUM ? -found.part[0] : found.part[0]);
  if (PARTS == 2 && reduction < REDUCE_NORM_2) result[1] = (real)found.part[1];
}

#endif
