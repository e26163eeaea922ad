/* libc_bsm_mpi, loaded at run time, for what must also start on a machine without MPI. */
#ifndef COMMON_MPI_LIBRARY_H
#define COMMON_MPI_LIBRARY_H

#include "c_bsm_mpi.h"

struct mpi_library {
  __typeof__(c_bsm_mpi_ranks) *ranks;
  __typeof__(c_bsm_mpi_start) *start;
  __typeof__(c_bsm_mpi_stop) *stop;
  __typeof__(c_bsm_mpi_sum) *sum;
};

/* Refuses a library that was built for another MPI than the one that the process has. */
c_acc_status mpi_library_load(struct mpi_library *library);

#endif
