/* The MPI ranks that share a library's matrices. With one rank, none of this needs MPI. With more,
 * all of them make each call. */
#ifndef RELAY_RANKS_H
#define RELAY_RANKS_H

#include "c_bsm.h"

struct ranks {
  int count;
  int communicator; /* Fortran's handle */
};

typedef int (*block_owner)(int32_t row, int32_t column, void *context);

/* Must succeed before the other calls. It fails alike on all ranks, without communication, if
 * libc_bsm_mpi is absent or was built for another MPI than the program's. */
c_acc_status ranks_connect(const struct ranks *ranks);

/* Replaces each value by its sum over the ranks. It needs no init. */
void ranks_sum(const struct ranks *ranks, double *values, int count);

/* Fails if `status` is a failure on any rank. */
c_acc_status ranks_agree(const struct ranks *ranks, c_acc_status status);

/* Makes a matrix on the selected device, which is distributed if there are several ranks. */
c_acc_status ranks_create_matrix(const struct ranks *ranks, const c_bsm_shape *shape,
                                 c_bsm_matrix *matrix);

/* Exchanges such a matrix for one that is this rank's alone, and has the blocks that it owns. One
 * rank keeps its matrix whole. */
c_acc_status ranks_deliver(const struct ranks *ranks, block_owner owner, void *context,
                           c_bsm_matrix *matrix);

#endif
