/* Loops over packed elements in host memory. */
#ifndef COMMON_HOST_DENSE_H
#define COMMON_HOST_DENSE_H

#include "common/type.h"

/* sums += factor * values, for `count` elements. */
void dense_add_multiple(c_smm_type type, void *restrict sums, const void *factor,
                        const void *restrict values, size_t count);

/* Stores the transpose of a column-major m x n block, whose elements have 4, 8 or 16 bytes. */
void dense_transpose(char *to, const char *from, size_t m, size_t n, size_t element_bytes);

#endif
