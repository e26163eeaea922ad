/* libc_bsm_mpi is loaded on first use, so that the module c_bsm needs no MPI until then. */
#include "common/mpi_library.h"
#include "common/status.h"

c_acc_status c_bsm_fortran_mpi_ranks(int communicator, c_bsm_ranks *ranks) {
  struct mpi_library mpi;
  TRY(named("c_bsm_mpi_ranks", mpi_library_load(&mpi)));
  return mpi.ranks(communicator, ranks);
}
