/* The algebra that gives numbers to the host, or sums rows. All but the last two block for the
 * stream. A single number is that of all ranks, so the blocks that a dot product pairs, or a row's
 * sum adds, must be on the same rank. */
#ifndef BSM_NUMBERS_H
#define BSM_NUMBERS_H

#include "runner.h"

c_acc_status trace_of(struct runner *runner, const struct matrix *matrix, c_bsm_number *trace);

struct diagonal {
  int64_t absent_blocks;
  double elements; /* in those that are present */
};

c_acc_status diagonal_of(struct runner *runner, const struct matrix *matrix,
                         struct diagonal *diagonal);

c_acc_status dot_of(struct runner *runner, const struct matrix *a, const struct matrix *b,
                    c_bsm_number *dot);

c_acc_status matrix_norm_of(struct runner *runner, const struct matrix *matrix,
                            c_bsm_norm_kind kind, double *norm);

c_acc_status block_norms_of(struct runner *runner, const struct matrix *matrix, double *norms);

/* The same in device memory, as the kernels' `magnitude`. */
c_acc_status block_norms_on_device(struct runner *runner, const struct matrix *matrix,
                                   const void **norms);

struct vector_product {
  const struct matrix *a;
  c_bsm_operation operation;
  union scalar alpha, beta;
  int64_t count, x_stride, y_stride;
  const void *x; /* in device memory, like y */
  void *y;
};

c_acc_status multiply_vectors(struct runner *runner, const struct vector_product *product);

#endif
