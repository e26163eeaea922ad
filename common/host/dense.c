#include "dense.h"

#include "common/arithmetic.h"

#include <string.h>

enum { STRIP = 16 }; /* rows that stay in L1 */

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void add_multiple_of(c_smm_type type, void *restrict sums, const void *factor,
                                 const void *restrict values, size_t count) {
  const double u = real_at(type, factor, 0);
  if (type_parts(type) == 1) {
    for (size_t i = 0; i < count; ++i)
      real_set(type, sums, i, real_at(type, sums, i) + u * real_at(type, values, i));
    return;
  }
  const double v = real_at(type, factor, 1);
  for (size_t i = 0; i < 2 * count; i += 2) {
    const double x = real_at(type, values, i), y = real_at(type, values, i + 1);
    real_set(type, sums, i, real_at(type, sums, i) + (x * u - y * v));
    real_set(type, sums, i + 1, real_at(type, sums, i + 1) + (x * v + y * u));
  }
}

void dense_add_multiple(c_smm_type type, void *restrict sums, const void *factor,
                        const void *restrict values, size_t count) {
  switch (type) {
  case C_SMM_DOUBLE: add_multiple_of(C_SMM_DOUBLE, sums, factor, values, count); break;
  case C_SMM_FLOAT: add_multiple_of(C_SMM_FLOAT, sums, factor, values, count); break;
  case C_SMM_COMPLEX_DOUBLE:
    add_multiple_of(C_SMM_COMPLEX_DOUBLE, sums, factor, values, count);
    break;
  case C_SMM_COMPLEX_FLOAT:
    add_multiple_of(C_SMM_COMPLEX_FLOAT, sums, factor, values, count);
    break;
  }
}

static inline void transpose_into(char *to, const char *from, size_t m, size_t n, size_t element) {
  for (size_t strip = 0; strip < m; strip += STRIP)
    for (size_t j = 0; j < n; ++j)
      for (size_t i = strip; i < MIN(m, strip + STRIP); ++i)
        memcpy(to + (j + i * n) * element, from + (i + j * m) * element, element);
}

/* With a constant size, each copy is one move. */
void dense_transpose(char *to, const char *from, size_t m, size_t n, size_t element_bytes) {
  if (element_bytes == 8)
    transpose_into(to, from, m, n, 8);
  else if (element_bytes == 4)
    transpose_into(to, from, m, n, 4);
  else
    transpose_into(to, from, m, n, 16);
}
