/* The table of c_bsm_transport.h, for a communicator. */
#ifndef BSM_MPI_TRANSPORT_H
#define BSM_MPI_TRANSPORT_H

#include "c_bsm_transport.h"

#include <mpi.h>

/* Turns the result of an MPI function into a status, with MPI's own text. */
c_acc_status status_of(const char *function, int result);

#define CALL_MPI(function, ...) status_of(#function, function(__VA_ARGS__))

/* Makes ranks that take over the communicator, unless it fails. It is not collective. */
c_acc_status transport_open(MPI_Comm communicator, c_bsm_ranks *ranks);

#endif
