/* What the Fortran side offers to the C side: access.f90 has the same structs, and is the only code
 * that is compiled against DBCSR. A matrix is the address of a dbcsr_type. */
#ifndef DBCSR_MULTIPLY_ACCESS_H
#define DBCSR_MULTIPLY_ACCESS_H

#include "bindings/relay/ranks.h"

#include <stdbool.h>

struct description {
  const int32_t *row_sizes, *column_sizes;
  char *data;
  int32_t block_rows, block_columns;
  int32_t blocks; /* on this rank, with any that were deleted */
  int32_t type;   /* a c_smm_type */
  struct ranks ranks;
  char symmetry; /* N, S, A, H or K: none, symmetric, antisymmetric, Hermitian, anti-Hermitian */
};

/* Returns false for a matrix that was not created, or is not finalized. */
bool c_bsm_dbcsr_describe(void *matrix, struct description *description);

/* Lists this rank's blocks, and returns their number. Rows and columns count from 0. A place in the
 * data counts from 1, and is negative if the block is stored transposed. */
int32_t c_bsm_dbcsr_index(void *matrix, int32_t *rows, int32_t *columns, int32_t *places);

/* Replaces all blocks by new ones that are not initialised, and returns the data that holds them.
 * The index counts as above, and may come in any order. The data must be filled, and the matrix
 * then be finished. */
char *c_bsm_dbcsr_rebuild(void *matrix, int32_t blocks, const int32_t *rows, const int32_t *columns,
                          const int32_t *places, int32_t elements);
void c_bsm_dbcsr_finish(void *matrix);

/* The rank that holds a block, or that of its mirror image if the matrix has a symmetry. */
int32_t c_bsm_dbcsr_owner(void *matrix, int32_t row, int32_t column);

void *c_bsm_dbcsr_copy(void *matrix);
void c_bsm_dbcsr_release(void *copy);

enum dimension { ROWS, COLUMNS, INNER, DIMENSIONS };

/* The arguments of dbcsr_multiply. An optional one is NULL if it is absent. */
struct arguments {
  void *a, *b, *c;
  const int32_t *limits[DIMENSIONS][2]; /* the first and the last element, from 1 */
  const double *eps;
  double alpha[2], beta[2];
  int32_t scalar_type; /* a c_smm_type */
  bool retains_sparsity, has_flops;
  char transa, transb;
};

/* DBCSR's own multiplication, with `c` for C. The flops are 0 unless they are counted. */
int64_t c_bsm_dbcsr_own_multiply(const struct arguments *arguments, void *c, bool counts_flops);

#endif
