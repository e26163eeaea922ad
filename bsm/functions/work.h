/* One call of a matrix function: its settings, its temporary matrices, and what it has spent. Like
 * all of this folder, it is a client of c_bsm.h and knows nothing of the library's inside. */
#ifndef BSM_FUNCTIONS_WORK_H
#define BSM_FUNCTIONS_WORK_H

#include "c_bsm.h"
#include "common/status.h"

#include <stdbool.h>

enum { WORK_MAX_MATRICES = 8 };

struct work {
  c_acc_stream stream;
  c_bsm_info shape; /* of the first input; all other matrices have its sizes and type */
  c_bsm_solver solver;
  c_bsm_solution solution;
  double rounding; /* the relative error of one operation in the matrices' type */
  double start_seconds;
  c_bsm_matrix matrices[WORK_MAX_MATRICES];
};

/* `name` is that of the input in messages. Call work_end even if this fails. */
c_acc_status work_begin(struct work *work, const char *name, c_bsm_matrix input,
                        const c_bsm_solver *solver, c_acc_stream stream);

/* Destroys the temporary matrices, and passes on `status` with its message to all ranks. */
c_acc_status work_end(struct work *work, c_acc_status status);

double work_seconds(const struct work *work);

/* Makes a temporary matrix without blocks. It lives until it is released or the work ends. */
c_acc_status work_create(struct work *work, c_bsm_symmetry symmetry, c_bsm_matrix *matrix);
c_acc_status work_release(struct work *work, c_bsm_matrix matrix);

/* The rest is the algebra of c_bsm.h, with real factors for every type. */

/* C = alpha * op(A) * op(B) + beta * C */
struct real_product {
  c_bsm_matrix a, b, c;
  bool is_a_adjoint, is_b_adjoint;
  double alpha, beta;
};

/* Applies the solver's filter, and counts the flops and the time. */
c_acc_status work_multiply(struct work *work, struct real_product product);

/* C = alpha * A + beta * B */
c_acc_status work_add(const struct work *work, double alpha, c_bsm_matrix a, double beta,
                      c_bsm_matrix b, c_bsm_matrix c, double eps);

c_acc_status work_scale(const struct work *work, c_bsm_matrix matrix, double factor);
c_acc_status work_shift(const struct work *work, c_bsm_matrix matrix, double shift);

/* Both are real for Hermitian matrices. */
c_acc_status work_trace(const struct work *work, c_bsm_matrix matrix, double *trace);
c_acc_status work_dot(const struct work *work, c_bsm_matrix a, c_bsm_matrix b, double *dot);

#endif
