/* c_smm: stacks of small matrix products, on any c_acc device. The rules at the top of c_acc.h
 * hold here too, with c_smm_init in the place of c_acc_init. */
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
 * NULL. While a new shape's kernel compiles in the background, a general one runs its first stacks;
 * if they are many, the call waits for the compiler instead. */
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
 * its Frobenius norm. `norms` is device memory for `count` of `type`, C_SMM_DOUBLE or C_SMM_FLOAT.
 */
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

#ifdef __cplusplus
}
#endif
#endif
