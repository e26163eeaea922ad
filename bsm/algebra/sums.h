/* The algebra that keeps a matrix's block sizes and type. A result is a storage that the call
 * holds. A function that works in place does so in its last step. */
#ifndef BSM_SUMS_H
#define BSM_SUMS_H

#include "terms.h"

struct combination {
  struct term a, b;
  enum selection selection; /* SELECT_ALL, or SELECT_UPPER without B */
  double eps;
};

/* Gives A + B, with the block sizes of `shape` and without the blocks whose norm is below eps. */
c_acc_status combine(struct runner *runner, const struct matrix *shape,
                     const struct combination *combination, struct storage *result);

/* Gives the matrix without its small blocks, unless it has none: result->blocks is then the
 * matrix's, and the result has no values. */
c_acc_status filter(struct runner *runner, const struct matrix *matrix, double eps,
                    struct storage *result);

c_acc_status scale_in_place(struct runner *runner, const struct storage *storage,
                            union scalar factor);

/* These two change the diagonal blocks that are present, in a storage with the matrix's block
 * sizes. The second gives them the matrix's symmetry, from their upper triangles. */
c_acc_status shift_diagonal(struct runner *runner, const struct matrix *shape,
                            const struct storage *storage, union scalar shift);
c_acc_status mirror_diagonal(struct runner *runner, const struct matrix *shape,
                             const struct storage *storage);

#endif
