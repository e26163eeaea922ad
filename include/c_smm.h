/* c_smm: stacks of small matrix products, dense products and vectors, on any c_acc device. The
 * rules at the top of c_acc.h hold here too, with c_smm_init in the place of c_acc_init. */
#ifndef C_SMM_H
#define C_SMM_H

#include "c_acc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reference-counted like c_acc_init and c_acc_finalize, which they call, and likewise for the
 * master thread only. The first init reads the tuning table, and fails if it cannot or a row is
 * bad. The last finalize waits for the devices that have run stacks, and writes the trace. */
C_ACC_API c_acc_status c_smm_init(void);
C_ACC_API c_acc_status c_smm_finalize(void);

#define C_SMM_MAX_EDGE 16384

/* A complex element is its real part and then its imaginary part. */
typedef enum c_smm_type {
  C_SMM_DOUBLE = 0,
  C_SMM_FLOAT = 1,
  C_SMM_COMPLEX_DOUBLE = 2,
  C_SMM_COMPLEX_FLOAT = 3
} c_smm_type;

typedef enum c_smm_layout {
  C_SMM_B_NORMAL = 0,    /* B is stored k x n: C += alpha * A * B */
  C_SMM_B_TRANSPOSED = 1 /* B is stored n x k: C += alpha * A * transpose(B), not conjugated */
} c_smm_layout;

/* What an entry holds. Offsets count elements from the start of the arrays a, b and c. */
typedef enum c_smm_format {
  C_SMM_UNIFORM_32 = 0, /* int32_t a, b, c */
  C_SMM_UNIFORM_64 = 1, /* int64_t a, b, c */
  C_SMM_MIXED_32 = 2,   /* int32_t m, n, k, a, b, c: a task of CP2K's DBM */
  C_SMM_MIXED_64 = 3,   /* int64_t m, n, k, a, b, c */
  /* int32_t m + 1024 * (n + 1024 * k), a, b, c: a third less to write and to upload */
  C_SMM_MIXED_COMPACT = 4
} c_smm_format;

#define C_SMM_MAX_COMPACT_EDGE 1023

enum {
  /* A stack, sorted by c or not, gives the same bits in every run on one device with one plan, as
   * long as no other stream adds into the same C blocks. The same entries in another order may give
   * other bits. C_SMM_DETERMINISTIC=1 sets it for all stacks. */
  C_SMM_DETERMINISTIC = 1
};

typedef struct c_smm_stack {
  size_t size;
  int64_t count;       /* of entries */
  const void *entries; /* device memory, like a, b and c */
  const void *a;
  const void *b;
  void *c;
  const void *alpha; /* one element in host memory, read during the call; NULL means 1 */
  /* A is m x k and C is m x n; from 0 to C_SMM_MAX_EDGE. For a mixed stack these are the largest
   * of its entries', or 0 if unknown, and only guide the choice of kernel. */
  int32_t m, n, k;
  c_smm_type type;
  c_smm_layout layout;
  c_smm_format format;
  int64_t index_base; /* the offset of an array's first element: 0, or 1 as in Fortran */
  const char *plan; /* for tuning: kernel parameters (docs/kernels.md) or "heuristic"; else NULL */
  uint64_t flags;
} c_smm_stack;

/* Enqueues, for each entry,  C[c] += alpha * A[a] * op(B[b]).
 *
 * Blocks are column-major and packed, and the arrays are aligned to the size of an element. The
 * entries may come in any order; runs of equal c are the fast case. Stacks on other streams may add
 * into the same C blocks at the same time, so the order of the additions is not fixed. Two C blocks
 * are either the same or disjoint, and overlap no A or B block. The entries are trusted, unless
 * C_SMM_VERIFY=1.
 *
 * With a count, an alpha or a uniform edge of zero there is nothing to do, and the arrays may be
 * NULL. A and B may also be NULL if all entries of a mixed stack are empty; that call blocks to see
 * it, and cannot be recorded.
 *
 * While a new shape's kernel compiles in the background, a general one runs its first stacks; if
 * they are many, the call waits for the compiler instead. */
C_ACC_API c_acc_status c_smm_multiply(const c_smm_stack *stack, c_acc_stream stream);

#define C_SMM_MAX_PLAN_BYTES 256

/* Blocks until the kernel for such stacks is ready; their count, arrays and alpha are not read.
 * Unless `plan` is NULL, it receives the kernel's parameters in the form of stack->plan. */
C_ACC_API c_acc_status c_smm_prepare(const c_smm_stack *stack, int device,
                                     char plan[C_SMM_MAX_PLAN_BYTES]);

/* Some blocks of one array. Each call reads only the members that it names. */
typedef struct c_smm_blocks {
  size_t size;
  int64_t count;
  void *data;          /* device memory, like offsets and lengths */
  const void *offsets; /* in elements */
  const void *lengths; /* in elements */
  int32_t rows, columns;
  c_smm_type type;
  int32_t index_bytes; /* of an offset and of a length: 4, which 0 stands for too, or 8 */
  int64_t index_base;  /* as in c_smm_stack */
} c_smm_blocks;

/* Enqueues the transposition in place, without conjugation, of distinct blocks of `rows` by
 * `columns`, each up to C_SMM_MAX_EDGE. A shape in heavy use gets a kernel of its own, and one call
 * blocks while that compiles. */
C_ACC_API c_acc_status c_smm_transpose(const c_smm_blocks *blocks, c_acc_stream stream);

/* Enqueues, for each block of `lengths`, the sum of its elements' squared magnitudes: the square of
 * its Frobenius norm. `norms` is device memory for `count` of `type`, which must be real. */
C_ACC_API c_acc_status c_smm_norms(const c_smm_blocks *blocks, c_smm_type type, void *norms,
                                   c_acc_stream stream);

/* What one kernel has been given since the first init. */
typedef struct c_smm_statistics {
  size_t size;
  int32_t device;
  int32_t m, n, k; /* for mixed stacks, the edges that the kernel suits, and 0 */
  c_smm_type type;
  c_smm_layout layout;
  c_smm_format format;
  int32_t is_tuned; /* 1 if the plan is a table's or the caller's, 0 if the heuristic's */
  uint64_t flags;
  uint64_t stacks, entries;
  double flops;                    /* 2mnk for each entry, or 8mnk if complex */
  char plan[C_SMM_MAX_PLAN_BYTES]; /* "" while the kernel compiles */
} c_smm_statistics;

/* The kernels are numbered from 0, in the order of their first use. The device counts the flops of
 * mixed stacks, so a query for those blocks until it is idle. */
C_ACC_API c_acc_status c_smm_statistics_count(int *count);
C_ACC_API c_acc_status c_smm_statistics_query(int index, c_smm_statistics *statistics);

/* Dense products: C = alpha * op(A) * op(B) + beta * C, as in BLAS. docs/dense.md has examples.
 *
 * - op(A) is m x k, op(B) is k x n, and C is m x n. They are column-major, in device memory, and
 *   aligned to the size of an element. A leading dimension is at least the rows that are stored.
 * - No element of a C may be in an A, a B or another C.
 * - alpha and beta are one element each in host memory, read during the call. NULL means an alpha
 *   of 1 and a beta of 0. If beta is 0, C is not read. If alpha or k is 0, A and B are not.
 * - A call may block to compile a kernel or to load the vendor's BLAS. It can be recorded. */

typedef enum c_smm_operation {
  C_SMM_OP_N = 0, /* the matrix itself */
  C_SMM_OP_T = 1, /* its transpose */
  C_SMM_OP_C = 2  /* its conjugate transpose */
} c_smm_operation;

C_ACC_API c_acc_status c_smm_gemm(c_smm_type type, c_smm_operation transa, c_smm_operation transb,
                                  int64_t m, int64_t n, int64_t k, const void *alpha, const void *a,
                                  int64_t lda, const void *b, int64_t ldb, const void *beta,
                                  void *c, int64_t ldc, c_acc_stream stream);

/* Products of one size, whose matrices lie at even distances. */
typedef struct c_smm_batch {
  size_t size;
  c_smm_type type;
  c_smm_operation transa, transb;
  int64_t count; /* of products */
  int64_t m, n, k;
  const void *alpha, *beta;
  const void *a, *b;
  void *c;
  int64_t lda, ldb, ldc;
  int64_t stride_a, stride_b, stride_c; /* in elements; with 0, all products share an A or a B */
} c_smm_batch;

C_ACC_API c_acc_status c_smm_gemm_batched(const c_smm_batch *batch, c_acc_stream stream);

/* One product of a group. This struct never grows. */
typedef struct c_smm_member {
  int64_t m, n, k;
  int64_t lda, ldb, ldc;
  int64_t a, b, c; /* where its matrices start in the group's arrays, in elements */
} c_smm_member;

/* Products that each have their own size. They may come in any order. */
typedef struct c_smm_group {
  size_t size;
  c_smm_type type;
  c_smm_operation transa, transb;
  int64_t count;
  const c_smm_member *members; /* host memory, read during the call */
  const void *alpha, *beta;
  const void *a, *b;
  void *c;
  int64_t index_base; /* as in c_smm_stack */
} c_smm_group;

C_ACC_API c_acc_status c_smm_gemm_grouped(const c_smm_group *group, c_acc_stream stream);

/* Vectors. As in BLAS, a vector has `n` elements that lie `incx` elements apart, which is at least
 * 1. It is in device memory, and aligned to the size of an element. Two vectors of a call are the
 * same or share no element. The first call for a type blocks to compile. All can be recorded. */

/* Where a single number is. */
typedef enum c_smm_memory { C_SMM_HOST = 0, C_SMM_DEVICE = 1 } c_smm_memory;

/* x = value, which is one element in host memory and is read during the call. */
C_ACC_API c_acc_status c_smm_fill(c_smm_type type, int64_t n, const void *value, void *x,
                                  int64_t incx, c_acc_stream stream);

/* x = alpha * x, and y = alpha * x + y. An alpha on the host is read during the call. One on the
 * device is read in the stream's order, and so by each launch of a graph; it must lie outside the
 * vector that changes. Zero is a factor like any other: zero times NaN is NaN. */
C_ACC_API c_acc_status c_smm_scale(c_smm_type type, int64_t n, const void *alpha,
                                   c_smm_memory memory, void *x, int64_t incx, c_acc_stream stream);
C_ACC_API c_acc_status c_smm_axpy(c_smm_type type, int64_t n, const void *alpha,
                                  c_smm_memory memory, const void *x, int64_t incx, void *y,
                                  int64_t incy, c_acc_stream stream);

/* x = conjugate(x), which leaves a real vector as it is. */
C_ACC_API c_acc_status c_smm_conjugate(c_smm_type type, int64_t n, void *x, int64_t incx,
                                       c_acc_stream stream);

/* y = x, rounded to nearest. A real y gets the real parts. With equal types, this is a copy. */
C_ACC_API c_acc_status c_smm_convert(int64_t n, c_smm_type x_type, const void *x, int64_t incx,
                                     c_smm_type y_type, void *y, int64_t incy, c_acc_stream stream);

/* Reductions. On one device, the same elements give the same bits in every run, wherever they lie
 * and however many threads the host has. A NaN among them makes the result NaN.
 *
 * `result` receives one element of `type`, or for a norm one real of its precision. If `memory` is
 * C_SMM_HOST, it is written as by c_acc_copy_to_host: unless it is C_ACC_MEMORY_PINNED, the call
 * blocks until it is there, and cannot be recorded. */

C_ACC_API c_acc_status c_smm_sum(c_smm_type type, int64_t n, const void *x, int64_t incx,
                                 void *result, c_smm_memory memory, c_acc_stream stream);

/* The sum of conjugate(x) * y, and that of x * y. */
C_ACC_API c_acc_status c_smm_dot(c_smm_type type, int64_t n, const void *x, int64_t incx,
                                 const void *y, int64_t incy, void *result, c_smm_memory memory,
                                 c_acc_stream stream);
C_ACC_API c_acc_status c_smm_dotu(c_smm_type type, int64_t n, const void *x, int64_t incx,
                                  const void *y, int64_t incy, void *result, c_smm_memory memory,
                                  c_acc_stream stream);

typedef enum c_smm_norm_kind {
  C_SMM_NORM_2 = 0,  /* Euclidean; the squares neither overflow nor underflow */
  C_SMM_NORM_1 = 1,  /* the sum of the magnitudes */
  C_SMM_NORM_MAX = 2 /* the largest magnitude */
} c_smm_norm_kind;

C_ACC_API c_acc_status c_smm_norm(c_smm_type type, c_smm_norm_kind kind, int64_t n, const void *x,
                                  int64_t incx, void *result, c_smm_memory memory,
                                  c_acc_stream stream);

/* The largest and the smallest element of a real vector. An empty one gives -infinity and
 * infinity. */
C_ACC_API c_acc_status c_smm_maximum(c_smm_type type, int64_t n, const void *x, int64_t incx,
                                     void *result, c_smm_memory memory, c_acc_stream stream);
C_ACC_API c_acc_status c_smm_minimum(c_smm_type type, int64_t n, const void *x, int64_t incx,
                                     void *result, c_smm_memory memory, c_acc_stream stream);

#ifdef __cplusplus
}
#endif
#endif
