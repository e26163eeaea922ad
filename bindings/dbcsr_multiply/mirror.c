#include "mirror.h"

#include <string.h>

c_bsm_shape shape_of(const struct description *matrix) {
  const c_bsm_symmetry symmetry = matrix->symmetry == 'S'   ? C_BSM_SYMMETRIC
                                  : matrix->symmetry == 'H' ? C_BSM_HERMITIAN
                                                            : C_BSM_GENERAL;
  return (c_bsm_shape){sizeof(c_bsm_shape), matrix->block_rows,   matrix->block_columns,
                       matrix->row_sizes,   matrix->column_sizes, (c_smm_type)matrix->type,
                       .symmetry = symmetry};
}

/* It is inlined for each size, so that the copy of an element is one move. */
static inline void transpose(const char *from, size_t rows, size_t columns, char *to,
                             size_t element_bytes) {
  for (size_t i = 0; i < rows; ++i)
    for (size_t j = 0; j < columns; ++j)
      memcpy(to + (j + i * columns) * element_bytes, from + (i + j * rows) * element_bytes,
             element_bytes);
}

void mirror_block(c_smm_type type, char symmetry, const char *from, int32_t rows, int32_t columns,
                  char *to) {
  const size_t m = (size_t)rows, n = (size_t)columns, parts = (size_t)type_parts(type);
  switch (type_bytes(type)) {
  case sizeof(float): transpose(from, m, n, to, sizeof(float)); break;
  case sizeof(double): transpose(from, m, n, to, sizeof(double)); break;
  default: transpose(from, m, n, to, 2 * sizeof(double));
  }
  const bool negates[] = {symmetry == 'A' || symmetry == 'K', symmetry == 'A' || symmetry == 'H'};
  for (size_t part = 0; part < parts; ++part)
    for (size_t at = part; negates[part] && at < m * n * parts; at += parts)
      real_set(type, to, at, -real_at(type, to, at));
}
