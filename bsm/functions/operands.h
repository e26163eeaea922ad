/* The client's matrices: their checks, and the copies that the iterations work on. */
#ifndef BSM_FUNCTIONS_OPERANDS_H
#define BSM_FUNCTIONS_OPERANDS_H

#include "work.h"

/* An input is `unit` times `matrix`, which is a temporary one in Hermitian storage, with a largest
 * element near 1. The filter thus means the same in any units, and no power of it overflows. */
struct scaled {
  c_bsm_matrix matrix;
  double unit; /* a power of 4, so that scaling by it or its root is exact */
};

/* Refuses an input of another shape, or one that is not finite or plainly not Hermitian. */
c_acc_status operand_read(struct work *work, const char *name, c_bsm_matrix input,
                          struct scaled *copy);

/* Refuses a result that cannot hold a Hermitian matrix of the work's shape, and a bad solution. */
c_acc_status result_check(const struct work *work, c_bsm_matrix result,
                          const c_bsm_solution *solution);

/* Gives the client `unit` times the Hermitian temporary matrix, and the solution. */
c_acc_status result_write(struct work *work, struct scaled found, c_bsm_matrix result,
                          c_bsm_solution *solution);

#endif
