#include "norm.h"

#include "common/arithmetic.h"
#include "vectorised.h"

#include <math.h>

enum { STRETCH = 1024 }; /* elements that are read between two looks at a limit */

VECTORISED static double sum_squares(bool is_single, const void *reals, int64_t count,
                                     double scale) {
  const float *floats = reals;
  const double *doubles = reals;
  double sum = 0;
  if (is_single) {
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; ++i) sum += (floats[i] * scale) * (floats[i] * scale);
  } else {
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < count; ++i) sum += (doubles[i] * scale) * (doubles[i] * scale);
  }
  return sum;
}

double norm_of(c_smm_type type, const void *elements, int64_t count) {
  const int64_t reals = count * type_parts(type);
  const double sum = sum_squares(type_is_single(type), elements, reals, 1);
  if (isnan(sum)) return INFINITY;
  if (sum > 0x1p-900 && !isinf(sum)) return sqrt(sum);
  const double scale = isinf(sum) ? 0x1p-600 : 0x1p600;
  return sqrt(sum_squares(type_is_single(type), elements, reals, scale)) / scale;
}

bool norm_is_below(c_smm_type type, const void *elements, int64_t count, double limit) {
  double norm = norm_of(type, elements, MIN(count, STRETCH));
  for (int64_t at = STRETCH; at < count && norm < limit; at += STRETCH)
    norm = hypot(norm, norm_of(type, (const char *)elements + at * type_bytes(type),
                               MIN(count - at, STRETCH)));
  return norm < limit;
}
