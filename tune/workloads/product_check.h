/* Checks a whole product against plain loops that share no code with the library. */
#ifndef TUNE_PRODUCT_CHECK_H
#define TUNE_PRODUCT_CHECK_H

#include "block_matrix.h"

/* Dies, naming the fault, unless the flops are those of the filter's rule, and a seeded sample of
 * the result's block rows has the right blocks with the right values. What lies on a threshold,
 * within rounding, may fall either way.
 *
 * A symmetric result must be the square of a symmetric matrix. Each of its blocks may have been
 * computed as C(i,j) or as C(j,i), which skip different products. */
void product_check(const char *name, const struct whole_product *product,
                   const struct block_matrix *result, uint64_t flops);

/* The same for the block rows that are marked. The operands need only the blocks that those use. */
void product_check_rows(const char *name, const struct whole_product *product,
                        const struct block_matrix *result, const bool *rows);

#endif
