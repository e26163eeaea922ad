/* A product of distributed matrices. docs/mpi.md describes its schemes. */
#ifndef BSM_DISTRIBUTED_MULTIPLY_H
#define BSM_DISTRIBUTED_MULTIPLY_H

#include "bsm/algebra/runner.h"

/* Gives this rank's blocks of the result and its flops, and the distribution that the result has.
 */
c_acc_status distributed_multiply(struct runner *runner, const struct product *product,
                                  struct outcome *outcome, struct distribution **distribution);

#endif
