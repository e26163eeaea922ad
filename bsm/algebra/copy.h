/* The copy of a matrix to another type, blocking or symmetry. */
#ifndef BSM_COPY_H
#define BSM_COPY_H

#include "runner.h"

/* Gives the blocks that `to` gets, in a storage that the call holds. The runner has its type. */
c_acc_status copy_as(struct runner *runner, const struct matrix *from, const struct matrix *to,
                     struct storage *result);

#endif
