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

/* Ranks. A matrix that is created on ranks is distributed: each of its blocks lies on one of them,
 * which the library chooses. c_bsm_mpi.h gives the ranks of an MPI communicator.
 *
 * - A call on a distributed matrix is collective, unless its comment says otherwise. All ranks make
 *   it, in the same order and with the same factors and options, and one thread of each at a time.
 *   All its matrices must be on the same ranks, and a rank keeps them on one device.
 * - If it fails on one rank, it fails on all, with the same status and message.
 * - Numbers and vectors are whole, and the same on every rank.
 * - The bits of a result depend on the number of ranks and on the earlier calls on them. */

typedef struct c_bsm_ranks_handle *c_bsm_ranks;

typedef struct c_bsm_ranks_info {
  size_t size;
  int32_t rank, count;
  uint64_t sent_bytes; /* by this rank to the others, in all calls so far */
} c_bsm_ranks_info;

/* It is not collective. */
C_ACC_API c_acc_status c_bsm_ranks_query(c_bsm_ranks ranks, c_bsm_ranks_info *info);

/* Gives all ranks the status and message of the first one that passes a failure, or else succeeds.
 * A rank that has failed may skip ahead to this call: until the others have made it too, each of
 * their collective calls fails with its error. With NULL, it returns `status`. */
C_ACC_API c_acc_status c_bsm_ranks_agree(c_bsm_ranks ranks, c_acc_status status);

/* Begins a collective routine of your own, which the next c_bsm_ranks_agree ends. A rank that skips
 * ahead to that agreement is then not taken to be at the one of the routine's caller. Routines may
 * nest. It is not collective, and does nothing with NULL. */
C_ACC_API c_acc_status c_bsm_ranks_enter(c_bsm_ranks ranks);

/* Matrices. The rows and the columns of a matrix are cut into blocks, and each block is present or
 * absent. Blocks are numbered by block row and block column, from 0. */

typedef struct c_bsm_matrix_handle *c_bsm_matrix;

#define C_BSM_MAX_BLOCK_ROWS (1 << 26) /* and block columns */
#define C_BSM_MAX_BLOCKS 2000000000    /* that are present in one matrix, or given in one call */

/* A symmetric or Hermitian matrix stores the blocks on and above its diagonal, the diagonal ones
 * whole. Those are the blocks that are set, got, viewed and counted. Every other call treats it as
 * the full matrix. Its diagonal blocks are trusted to have the symmetry. */
typedef enum c_bsm_symmetry {
  C_BSM_GENERAL = 0,
  C_BSM_SYMMETRIC = 1,
  C_BSM_HERMITIAN = 2 /* for a real type, the same as C_BSM_SYMMETRIC */
} c_bsm_symmetry;

typedef struct c_bsm_shape {
  size_t size;
  int32_t block_rows, block_columns;
  const int32_t *row_sizes, *column_sizes; /* in host memory; each from 0 to C_SMM_MAX_EDGE */
  c_smm_type type;
  c_bsm_symmetry symmetry; /* any but C_BSM_GENERAL needs equal row and column sizes */
  c_bsm_ranks ranks;       /* NULL for a matrix of this process alone */
} c_bsm_shape;

/* Makes a matrix without blocks, which every stream can use at once. The sizes are copied. */
C_ACC_API c_acc_status c_bsm_create(int device, const c_bsm_shape *shape, c_bsm_matrix *matrix);

/* The matrix's memory is not reused ahead of the work now on any stream. It is not collective. */
C_ACC_API c_acc_status c_bsm_destroy(c_bsm_matrix matrix);

typedef struct c_bsm_info {
  size_t size;
  int32_t device;
  c_smm_type type;
  int32_t block_rows, block_columns;
  const int32_t *row_sizes, *column_sizes; /* in host memory; they live as long as the matrix */
  int64_t rows, columns;                   /* the sums of the sizes */
  int64_t blocks, elements;                /* that are stored on this rank */
  c_bsm_symmetry symmetry;
  c_bsm_ranks ranks;
  int64_t all_blocks, all_elements; /* that are stored on all ranks together */
} c_bsm_info;

/* It is not collective. */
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
 * The error for a block that lies outside the matrix, its stored triangle or `values` names it.
 *
 * Any rank may give any blocks of a distributed matrix. Those that several give are summed in the
 * order of the ranks.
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
 * stream if any array is in host memory. It gives this rank's blocks, and is not collective; nor
 * are views. */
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

/* Ends one view, on a lost device too. The stream must be behind the work that uses it. */
C_ACC_API c_acc_status c_bsm_view_close(c_bsm_matrix matrix, c_acc_stream stream);

/* Names the rank that takes a stored block, or none with a negative number. It runs on the calling
 * thread of the rank that has the block. */
typedef int (*c_bsm_taker_function)(int32_t row, int32_t column, void *context);

typedef struct c_bsm_selection {
  size_t size;
  /* Either all ranks give this function, or each lists the blocks that it wants. */
  c_bsm_taker_function taker;
  void *context;
  int64_t count;
  const int32_t *rows, *columns; /* in host memory; blocks that are absent are passed over */
  int64_t index_base;            /* of all these rows and columns: 0, or 1 as in Fortran */
} c_bsm_selection;

/* Replaces the blocks of `to` by copies of the selected blocks of `from`, wherever those lie. `to`
 * is not distributed, and has the shape, type and symmetry of `from`. A rank that gives NULL for
 * the selection takes all blocks. Blocks for the stream. */
C_ACC_API c_acc_status c_bsm_take(c_bsm_matrix from, const c_bsm_selection *selection,
                                  c_bsm_matrix to, c_acc_stream stream);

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
   * product is computed in batches of rows, though never of less than a few block rows. The
   * blocks that are on their way between ranks have the same bound once more. 0 leaves
   * the choice to the library. The result's pattern does not depend on it. */
  uint64_t workspace_bytes;
} c_bsm_product;

/* How ranks divide a product. docs/mpi.md describes each. */
typedef enum c_bsm_scheme {
  C_BSM_SCHEME_ALONE = 0, /* there is one rank, or nothing to multiply */
  C_BSM_SCHEME_ROWS = 1,
  C_BSM_SCHEME_TEAMS = 2,
  C_BSM_SCHEME_DEPTH = 3
} c_bsm_scheme;

/* The flops are those of all ranks. The bytes and seconds are this rank's. */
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
  double exchange_seconds;   /* to choose, send and await blocks, where no arithmetic hides that */
  uint64_t sent_bytes;       /* to other ranks, with or without C_BSM_TIMED */
  c_bsm_scheme scheme;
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
 * A C that is symmetric or Hermitian declares that the result is. Only one of C(i,j) and C(j,i) is
 * then computed, by the rules above for whichever that is, and the flops count only those. The
 * diagonal blocks get the symmetry exactly. A Hermitian C needs a real beta.
 *
 * Blocks for the stream until the result's size is known, which is most of the work. `report` may
 * be NULL. */
C_ACC_API c_acc_status c_bsm_multiply(const c_bsm_product *product, c_bsm_report *report,
                                      c_acc_stream stream);

/* Algebra. A factor is one element of the matrix's type in host memory, and must be real if the
 * result is Hermitian. These calls may block for the stream, and those that give a number to the
 * host have it ready when they return. */

/* Replaces the blocks of `to` by the elements of `from`, which has as many rows and columns. The
 * two may differ in all else but their device:
 * - in type, though a complex matrix is not copied to a real one;
 * - in block sizes: `to` gets every block that overlaps one of `from`;
 * - in symmetry: a symmetric or Hermitian `to` takes the elements on and above the diagonal. */
C_ACC_API c_acc_status c_bsm_copy(c_bsm_matrix from, c_bsm_matrix to, c_acc_stream stream);

/* to = op(from), with fitting block sizes, and of one type and symmetry. They may be the same. */
C_ACC_API c_acc_status c_bsm_transpose(c_bsm_matrix from, c_bsm_operation operation,
                                       c_bsm_matrix to, c_acc_stream stream);

typedef struct c_bsm_sum {
  size_t size;
  c_bsm_matrix a, b, c;     /* of one shape, type and device; any of them may be the same matrix */
  const void *alpha, *beta; /* NULL means 1 */
  double eps;               /* blocks of the result with a norm below it are dropped */
} c_bsm_sum;

/* C = alpha * A + beta * B, with the blocks of both. A matrix whose factor is 0 is not read, and
 * adds no blocks. A general C takes operands of any symmetry; any other needs those of its own. */
C_ACC_API c_acc_status c_bsm_add(const c_bsm_sum *sum, c_acc_stream stream);

/* Multiplies every element by alpha, and keeps the pattern. With 0, the old values are not read. */
C_ACC_API c_acc_status c_bsm_scale(c_bsm_matrix matrix, const void *alpha, c_acc_stream stream);

/* Adds alpha to the diagonal of a matrix with equal row and column sizes, and creates the diagonal
 * blocks that are absent. */
C_ACC_API c_acc_status c_bsm_add_to_diagonal(c_bsm_matrix matrix, const void *alpha,
                                             c_acc_stream stream);

/* Drops the blocks whose Frobenius norm is below eps. One that holds a NaN stays. */
C_ACC_API c_acc_status c_bsm_filter(c_bsm_matrix matrix, double eps, c_acc_stream stream);

/* Numbers are summed in double precision for every type, where the device has that. */
typedef struct c_bsm_number {
  double real, imaginary;
} c_bsm_number;

/* Of a matrix with equal row and column sizes. */
C_ACC_API c_acc_status c_bsm_trace(c_bsm_matrix matrix, c_bsm_number *trace, c_acc_stream stream);

/* The sum of conj(a) * b over all elements, for matrices of one shape and type. If A is Hermitian,
 * that is the trace of A * B. */
C_ACC_API c_acc_status c_bsm_dot(c_bsm_matrix a, c_bsm_matrix b, c_bsm_number *dot,
                                 c_acc_stream stream);

typedef enum c_bsm_norm_kind {
  C_BSM_FROBENIUS = 0,
  C_BSM_MAXIMUM = 1,   /* the largest magnitude of an element */
  C_BSM_GERSHGORIN = 2 /* the largest sum of a row's magnitudes, which bounds every eigenvalue */
} c_bsm_norm_kind;

/* The norm of a matrix that holds a NaN is a NaN. */
C_ACC_API c_acc_status c_bsm_norm(c_bsm_matrix matrix, c_bsm_norm_kind kind, double *norm,
                                  c_acc_stream stream);

/* Gives host memory, with room for `count`, the Frobenius norm of each block in the order of
 * c_bsm_get. Like that, it is not collective. */
C_ACC_API c_acc_status c_bsm_block_norms(c_bsm_matrix matrix, double *norms, int64_t count,
                                         c_acc_stream stream);

/* The share of the full matrix's elements that lie in present blocks; 0 if it has no elements. */
C_ACC_API c_acc_status c_bsm_occupancy(c_bsm_matrix matrix, double *occupancy, c_acc_stream stream);

typedef struct c_bsm_vector_product {
  size_t size;
  c_bsm_matrix a;
  c_bsm_operation operation;
  c_bsm_memory memory; /* of x and y */
  int64_t count;       /* of vectors */
  const void *x;
  void *y;                    /* it must not overlap x */
  int64_t x_stride, y_stride; /* elements from one vector to the next; 0 if there is no gap */
  const void *alpha;          /* NULL means 1 */
  const void *beta;           /* NULL means 0, with which y is not read */
} c_bsm_vector_product;

/* y = alpha * op(A) * x + beta * y, for dense vectors of the matrix's type. */
C_ACC_API c_acc_status c_bsm_multiply_vectors(const c_bsm_vector_product *product,
                                              c_acc_stream stream);

/* Matrix functions, of Hermitian matrices with equal row and column sizes. Those may be stored as
 * general ones. A result has the shape and type of the inputs and any symmetry that fits, and may
 * be one of them. The matrices stay on the device throughout, and each call blocks until it is
 * done.
 *
 * An iteration ends by itself when its error has reached the noise of the filter or of rounding. If
 * it cannot get there, the call fails with C_ACC_ERROR_NO_CONVERGENCE. An input that is not finite,
 * or plainly not Hermitian, is C_ACC_ERROR_ARGUMENT. */

typedef struct c_bsm_iteration {
  size_t size;
  const char *method; /* "inverse square root", "sign" or "TRS4" */
  int32_t number;     /* from 1 */
  double error;       /* that the method drives to zero */
  double occupancy;   /* of the iterate */
  double seconds;     /* since the call began */
} c_bsm_iteration;

/* Runs on the calling thread. Unless it returns 0, the call fails with C_ACC_ERROR_STOPPED. */
typedef int (*c_bsm_iteration_function)(const c_bsm_iteration *iteration, void *context);

/* A call takes NULL for the defaults. */
typedef struct c_bsm_solver {
  size_t size;
  /* The filter's threshold, at most 0.01; 0 for none. It applies to inputs that are scaled by a
   * power of 4, so that their largest element is near 1. */
  double eps;
  int32_t max_iterations; /* of each method; 0 means 100 */
  c_bsm_iteration_function on_iteration;
  void *context;
} c_bsm_solver;

typedef struct c_bsm_solution {
  size_t size;
  int32_t iterations; /* of all methods together */
  double error;       /* of the last one */
  uint64_t flops;     /* of all products */
  double seconds, product_seconds;
  double band_energy; /* of c_bsm_density: 2 trace(P H) */
} c_bsm_solution;

/* Gives an interval that holds all eigenvalues. It comes from the Lanczos iteration, with a margin
 * that leaves a chance of about 1e-8 of missing one. */
C_ACC_API c_acc_status c_bsm_spectral_bounds(c_bsm_matrix matrix, double *lower, double *upper,
                                             c_acc_stream stream);

/* Of a positive definite matrix, by the Newton-Schulz iteration. `solution` may be NULL here and
 * below. */
C_ACC_API c_acc_status c_bsm_inverse_square_root(c_bsm_matrix matrix, c_bsm_matrix result,
                                                 const c_bsm_solver *solver,
                                                 c_bsm_solution *solution, c_acc_stream stream);

/* The matrix with the same eigenvectors and the signs of the eigenvalues, by Newton-Schulz too. */
C_ACC_API c_acc_status c_bsm_sign(c_bsm_matrix matrix, c_bsm_matrix result,
                                  const c_bsm_solver *solver, c_bsm_solution *solution,
                                  c_acc_stream stream);

/* The density matrix P of the lowest electrons / 2 solutions of H c = e S c, by TRS4, so that
 * trace(P S) = electrons / 2. A NULL `overlap` is the identity. The electrons must be an even
 * number from 0 to twice the rows, and the spectrum must have a gap there. */
C_ACC_API c_acc_status c_bsm_density(c_bsm_matrix hamiltonian, c_bsm_matrix overlap,
                                     int64_t electrons, c_bsm_matrix result,
                                     const c_bsm_solver *solver, c_bsm_solution *solution,
                                     c_acc_stream stream);

/* Files. A bad one is C_ACC_ERROR_FILE, and the message names the path and the line or part. */

typedef struct c_bsm_file {
  size_t size;
  const char *path;
  /* The block sizes that the matrix gets, in host memory. Without column sizes, a square matrix
   * takes its row sizes for them. Without any, it takes the file's, or else a choice of ours. */
  int32_t block_rows, block_columns;
  const int32_t *row_sizes, *column_sizes;
  c_bsm_ranks ranks; /* of the matrix; the first of them reads the file, into host memory */
} c_bsm_file;

/* Makes a matrix on the stream's device, with the file's type and symmetry; a text file gives
 * double precision. The content tells the format: Matrix Market, DBCSR's binary format, or the
 * `.csr` text of CP2K, each plain or compressed by xz. Blocks until it is done. */
C_ACC_API c_acc_status c_bsm_read(const c_bsm_file *file, c_bsm_matrix *matrix,
                                  c_acc_stream stream);

/* Writes Matrix Market, with every digit and without the zeros, compressed if the path ends in
 * ".xz". An existing file is replaced in one step, or not at all. Of several ranks, the first
 * gathers the matrix in host memory and writes it. Blocks until it is done. */
C_ACC_API c_acc_status c_bsm_write(c_bsm_matrix matrix, const char *path, c_acc_stream stream);

#ifdef __cplusplus
}
#endif
#endif
