/* How c_bsm reaches other ranks. libc_bsm_mpi fills in this table with MPI, so most clients need
 * only c_bsm_mpi.h. The rules at the top of c_bsm.h hold here too. */
#ifndef C_BSM_TRANSPORT_H
#define C_BSM_TRANSPORT_H

#include "c_bsm.h"

#ifdef __cplusplus
extern "C" {
#endif

#define C_BSM_TRANSPORT_SLOTS 128

typedef enum c_bsm_reduction {
  C_BSM_OR_UINT8 = 0,
  C_BSM_SUM_UINT32 = 1,
  C_BSM_SUM_UINT64 = 2,
  C_BSM_MAX_INT64 = 3,
  C_BSM_SUM_FLOAT = 4,
  C_BSM_SUM_DOUBLE = 5
} c_bsm_reduction;

/* The first four functions each start an operation in a free slot, and do not wait. All are called
 * on the thread that has called c_bsm, and explain a failure with c_acc_error_set. */
typedef struct c_bsm_transport {
  size_t size;
  void *context;
  int32_t rank, count;
  /* The bit 1 << language is set if `send` and `receive` take the memory of devices with that
   * c_acc_language. */
  uint64_t device_languages;

  /* In place, with the same bits on all ranks. */
  c_acc_status (*reduce)(void *context, int slot, void *values, int count, c_bsm_reduction how);
  c_acc_status (*all_to_all)(void *context, int slot, const void *sent, void *received,
                             int bytes_each);
  /* The messages from one rank to another match its receives in the order of their starts. */
  c_acc_status (*send)(void *context, int slot, int rank, const void *data, int bytes);
  c_acc_status (*receive)(void *context, int slot, int rank, void *data, int bytes);
  /* Lets all operations progress. Once it has set *is_done to 1, the slot is free. */
  c_acc_status (*test)(void *context, int slot, int *is_done);
  /* Comes once, when the handle and all its matrices are gone. */
  void (*close)(void *context);
} c_bsm_transport;

/* Copies the table. It is not collective. If it fails, the transport is not closed. */
C_ACC_API c_acc_status c_bsm_ranks_create(const c_bsm_transport *transport, c_bsm_ranks *ranks);

/* Ends the handle, as the last c_bsm_finalize does. It is not collective. The matrices on these
 * ranks can then only be read by each rank, and destroyed. */
C_ACC_API c_acc_status c_bsm_ranks_destroy(c_bsm_ranks ranks);

#ifdef __cplusplus
}
#endif
#endif
