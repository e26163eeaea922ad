/* libc_bsm_mpi: the ranks of an MPI communicator, for the distributed matrices of c_bsm.h.
 *
 * It names a communicator by its Fortran handle, so a caller needs no mpi.h, and can load the
 * library with dlopen. In C, pass MPI_Comm_c2f(communicator).
 *
 * MPI is only called on the thread that calls c_bsm, so MPI_THREAD_FUNNELED is enough. */
#ifndef C_BSM_MPI_H
#define C_BSM_MPI_H

#include "c_bsm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the ranks of an intracommunicator. It is collective, and needs c_bsm_init. Later calls give
 * the same handle, and cost one small reduction. The handle lives until the communicator is freed
 * or c_bsm is finalised. c_bsm's messages use a duplicate, so they never meet yours. */
C_ACC_API c_acc_status c_bsm_mpi_ranks(int communicator, c_bsm_ranks *ranks);

/* The rest is for programs and bindings that do not link MPI themselves. It needs no c_bsm_init. */

/* Initialises MPI unless that has been done, and gives the handle of MPI_COMM_WORLD. */
C_ACC_API c_acc_status c_bsm_mpi_start(int *world);

/* Finalises MPI if c_bsm_mpi_start has initialised it. It is collective. */
C_ACC_API c_acc_status c_bsm_mpi_stop(void);

/* Replaces each value by its sum over the communicator's ranks. It is collective, unless the count
 * is 0. */
C_ACC_API c_acc_status c_bsm_mpi_sum(int communicator, double *values, int count);

#ifdef __cplusplus
}
#endif
#endif
