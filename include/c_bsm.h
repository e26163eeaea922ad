/* c_bsm: block-sparse matrices that live on a c_acc device, and their products.
 *
 * The rules at the top of c_acc.h hold here too, with c_bsm_init in the place of c_acc_init, and:
 * - A call that fails leaves its output matrix as it was.
 * - A call takes a stream of the matrices' device, and its work is in that stream's order. Another
 *   stream must wait for that one before it uses the output, and a call that replaces a matrix's
 *   blocks must be on a stream that is behind all earlier uses of them.
 * - Any number of threads may read a matrix at once. A call that changes it must have it alone.
 * - No call can be recorded in a graph, since the sizes of results are only known as they run.
 * - The same calls on the same device give the same bits in every run. */
#ifndef C_BSM_H
#define C_BSM_H

#include "c_smm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reference-counted like c_smm_init and c_smm_finalize, which they call, and likewise for the
 * master thread only. The last finalize destroys the matrices that are left. */
C_ACC_API c_acc_status c_bsm_init(void);
C_ACC_API c_acc_status c_bsm_finalize(void);

/* Matrices. The rows and the columns of a matrix are cut into blocks, and each block is present or
 * absent. Blocks are numbered by block row and block column, from 0. */

typedef struct c_bsm_matrix_handle *c_bsm_matrix;

#define C_BSM_MAX_BLOCK_ROWS (1 << 26) /* and block columns */
#define C_BSM_MAX_BLOCKS 2000000000    /* that are present in one matrix, or given in one call */

typedef struct c_bsm_shape {
  size_t size;
  int32_t block_rows, block_columns;
  const int32_t *row_sizes, *column_sizes; /* in host memory; each from 0 to C_SMM_MAX_EDGE */
  c_smm_type type;
} c_bsm_shape;

/* Makes a matrix without blocks, which every stream can use at once. The sizes are copied. */
C_ACC_API c_acc_status c_bsm_create(int device, const c_bsm_shape *shape, c_bsm_matrix *matrix);

/* The matrix's memory is not reused ahead of the work now on any stream. */
C_ACC_API c_acc_status c_bsm_destroy(c_bsm_matrix matrix);

typedef struct c_bsm_info {
  size_t size;
  int32_t device;
  c_smm_type type;
  int32_t block_rows, block_columns;
  const int32_t *row_sizes, *column_sizes; /* in host memory; they live as long as the matrix */
  int64_t rows, columns;                   /* the sums of the sizes */
  int64_t blocks, elements;                /* that are present */
} c_bsm_info;

C_ACC_API c_acc_status c_bsm_query(c_bsm_matrix matrix, c_bsm_info *info);

/* Blocks in bulk. The elements of a block are column-major and packed. */

typedef enum c_bsm_memory {
  C_BSM_HOST = 0,   /* any host memory; several threads stage it through pinned buffers */
  C_BSM_DEVICE = 1, /* memory of the matrix's device */
  C_BSM_PINNED = 2  /* host memory that is pinned already, and so needs no staging */
} c_bsm_memory;

typedef struct c_bsm_input {
  size_t size;
  int64_t count; /* of blocks */
  /* Give one of these two: compressed rows, or a row for each block. */
  const int64_t *row_starts; /* block_rows + 1 places in `columns`, the last of them its end */
  const int32_t *rows;
  const int32_t *columns;
  const int64_t *offsets;    /* of each block in `values`; NULL if they follow each other */
  const void *values;        /* NULL for blocks of zeros */
  int64_t elements;          /* that `values` holds */
  c_bsm_memory index_memory; /* of row_starts, rows, columns and offsets */
  c_bsm_memory value_memory;
  int64_t index_base; /* the first row, column, place and offset: 0, or 1 as in Fortran */
} c_bsm_input;

/* Replaces all blocks of the matrix. They may come in any order, and those that are given more than
 * once are summed in the order given. Ascending rows and columns without offsets are the fastest.
 * The error for a block that lies outside the matrix or outside `values` names that block.
 *
 * Blocks for the stream. Host memory is not needed after the call; device memory is read in the
 * stream's order. */
C_ACC_API c_acc_status c_bsm_set(c_bsm_matrix matrix, const c_bsm_input *input,
                                 c_acc_stream stream);

/* The members are those of c_bsm_input. An array that is NULL is left out. */
typedef struct c_bsm_output {
  size_t size;
  int64_t count; /* the room in rows, columns and offsets; c_bsm_query tells what is needed */
  int64_t *row_starts;
  int32_t *rows;
  int32_t *columns;
  int64_t *offsets;
  void *values;
  int64_t elements; /* the room in `values` */
  c_bsm_memory index_memory;
  c_bsm_memory value_memory;
  int64_t index_base;
} c_bsm_output;

/* Copies the blocks out, by ascending row and then column, with no gaps in `values`. Blocks for the
 * stream if any array is in host memory. */
C_ACC_API c_acc_status c_bsm_get(c_bsm_matrix matrix, const c_bsm_output *output,
                                 c_acc_stream stream);

/* What c_bsm_get would give with index_base 0, in device memory that stays the matrix's. */
typedef struct c_bsm_view {
  size_t size;
  int64_t count;
  const int64_t *row_starts;
  const int32_t *rows;
  const int32_t *columns;
  const int64_t *offsets;
  void *values;
  int64_t elements;
} c_bsm_view;

enum {
  C_BSM_VIEW_WRITE = 1 /* the client may change the values; this changes the matrix */
};

/* Lets your own kernels reach the blocks, in the stream's order, until the view is closed. While a
 * view is open the matrix cannot be replaced or destroyed, and while one with C_BSM_VIEW_WRITE is,
 * it cannot be read or viewed either. */
C_ACC_API c_acc_status c_bsm_view_open(c_bsm_matrix matrix, unsigned flags, c_bsm_view *view,
                                       c_acc_stream stream);

/* Ends one view. The stream must be behind the work that uses it. */
C_ACC_API c_acc_status c_bsm_view_close(c_bsm_matrix matrix, c_acc_stream stream);

/* Products */

typedef enum c_bsm_operation {
  C_BSM_NONE = 0,
  C_BSM_TRANSPOSE = 1,
  C_BSM_CONJUGATE_TRANSPOSE = 2
} c_bsm_operation;

enum {
  C_BSM_KEEP_PATTERN = 1, /* compute only the blocks that C has, and drop none of them */
  C_BSM_TIMED = 2         /* report the time of each phase, at the cost of waiting for each */
};

typedef struct c_bsm_product {
  size_t size;
  c_bsm_matrix a, b, c; /* of one type and device; any of them may be the same matrix */
  c_bsm_operation a_operation, b_operation;
  const void *alpha; /* one element in host memory; NULL means 1 */
  const void *beta;  /* likewise; NULL means 0 */
  double eps;        /* the filter's threshold; 0 for no filter */
  uint64_t flags;
  /* Bounds the temporary memory that grows with the product rather than with its operands. A larger
   * product is computed in batches of rows, though never of less than a few block rows. 0 leaves
   * the choice to the library. The result's pattern does not depend on it. */
  uint64_t workspace_bytes;
} c_bsm_product;

typedef struct c_bsm_report {
  size_t size;
  /* 2mnk for each product of blocks that is not skipped, or 8mnk if complex. */
  uint64_t flops;
  /* Those that ran. A block is not computed if the norms alone show that the filter drops it. */
  uint64_t computed_flops;
  /* The most memory that the call held at once, with the result but without the operands. */
  uint64_t peak_bytes;
  /* With C_BSM_TIMED; else 0. */
  double order_seconds;      /* to find an order of the rows that keeps neighbours together */
  double pack_seconds;       /* to take the operands' norms, and lay them out for the arithmetic */
  double pattern_seconds;    /* to find the products that count, and their blocks of C */
  double arithmetic_seconds; /* to multiply */
  double filter_seconds;     /* to add beta * C, drop small blocks, and store the rest */
} c_bsm_report;

/* C = alpha * op(A) * op(B) + beta * C, as if the operands were copied first. The block sizes of
 * the three must fit each other. With alpha = 0, A and B are not read. With beta = 0, C's values
 * are not read, and nor is its pattern unless that is kept.
 *
 * With eps > 0, and Frobenius norms of blocks:
 * - the product of A(i,k) and B(k,j) is skipped if |alpha| |A(i,k)| |B(k,j)| < eps / n, where n is
 *   the number of blocks in row i of op(A);
 * - a block of the result is dropped if its norm is below eps.
 * A block that holds a NaN is never skipped or dropped.
 *
 * Blocks for the stream until the result's size is known, which is most of the work. `report` may
 * be NULL. */
C_ACC_API c_acc_status c_bsm_multiply(const c_bsm_product *product, c_bsm_report *report,
                                      c_acc_stream stream);

#ifdef __cplusplus
}
#endif
#endif
