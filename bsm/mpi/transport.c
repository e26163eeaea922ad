#include "transport.h"

#include "common/status.h"

#include <stdlib.h>

/* An MPI that takes device memory has these. Their headers differ, and so they are declared here.
 */
extern int MPIX_Query_cuda_support(void) __attribute__((weak));
extern int MPIX_Query_rocm_support(void) __attribute__((weak)); /* Open MPI */
extern int MPIX_Query_hip_support(void) __attribute__((weak));  /* MPICH */

struct link {
  MPI_Comm communicator;
  MPI_Request requests[C_BSM_TRANSPORT_SLOTS];
};

c_acc_status status_of(const char *function, int result) {
  if (result == MPI_SUCCESS) return C_ACC_SUCCESS;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  MPI_Error_string(result, text, &length);
  return FAIL(C_ACC_ERROR_BACKEND, "%s: %s", function, text);
}

static c_acc_status start_reduce(void *context, int slot, void *values, int count,
                                 c_bsm_reduction how) {
  const struct {
    MPI_Datatype type;
    MPI_Op operation;
  } kinds[] = {
      [C_BSM_OR_UINT8] = {MPI_UINT8_T, MPI_BOR},    [C_BSM_SUM_UINT32] = {MPI_UINT32_T, MPI_SUM},
      [C_BSM_SUM_UINT64] = {MPI_UINT64_T, MPI_SUM}, [C_BSM_MAX_INT64] = {MPI_INT64_T, MPI_MAX},
      [C_BSM_SUM_FLOAT] = {MPI_FLOAT, MPI_SUM},     [C_BSM_SUM_DOUBLE] = {MPI_DOUBLE, MPI_SUM}};
  struct link *link = context;
  return CALL_MPI(MPI_Iallreduce, MPI_IN_PLACE, values, count, kinds[how].type,
                  kinds[how].operation, link->communicator, &link->requests[slot]);
}

static c_acc_status start_all_to_all(void *context, int slot, const void *sent, void *received,
                                     int bytes_each) {
  struct link *link = context;
  return CALL_MPI(MPI_Ialltoall, sent, bytes_each, MPI_BYTE, received, bytes_each, MPI_BYTE,
                  link->communicator, &link->requests[slot]);
}

static c_acc_status start_send(void *context, int slot, int rank, const void *data, int bytes) {
  struct link *link = context;
  return CALL_MPI(MPI_Isend, data, bytes, MPI_BYTE, rank, 0, link->communicator,
                  &link->requests[slot]);
}

static c_acc_status start_receive(void *context, int slot, int rank, void *data, int bytes) {
  struct link *link = context;
  return CALL_MPI(MPI_Irecv, data, bytes, MPI_BYTE, rank, 0, link->communicator,
                  &link->requests[slot]);
}

static c_acc_status test_slot(void *context, int slot, int *is_done) {
  struct link *link = context;
  return CALL_MPI(MPI_Test, &link->requests[slot], is_done, MPI_STATUS_IGNORE);
}

/* A client may finalise MPI before c_bsm. */
static void close_link(void *context) {
  struct link *link = context;
  int is_finalised = 0;
  MPI_Finalized(&is_finalised);
  if (!is_finalised) MPI_Comm_free(&link->communicator);
  free(link);
}

static uint64_t device_languages(void) {
  const uint64_t cuda = MPIX_Query_cuda_support && MPIX_Query_cuda_support();
  const uint64_t hip = (MPIX_Query_rocm_support && MPIX_Query_rocm_support()) ||
                       (MPIX_Query_hip_support && MPIX_Query_hip_support());
  return cuda << C_ACC_LANGUAGE_CUDA | hip << C_ACC_LANGUAGE_HIP;
}

c_acc_status transport_open(MPI_Comm communicator, c_bsm_ranks *ranks) {
  c_bsm_transport transport = {.size = sizeof transport,
                               .device_languages = device_languages(),
                               .reduce = start_reduce,
                               .all_to_all = start_all_to_all,
                               .send = start_send,
                               .receive = start_receive,
                               .test = test_slot,
                               .close = close_link};
  TRY(CALL_MPI(MPI_Comm_set_errhandler, communicator, MPI_ERRORS_RETURN));
  TRY(CALL_MPI(MPI_Comm_rank, communicator, &transport.rank));
  TRY(CALL_MPI(MPI_Comm_size, communicator, &transport.count));
  struct link *link = malloc(sizeof *link);
  if (!link) return FAIL_NO_HOST_MEMORY();
  link->communicator = communicator;
  transport.context = link;
  const c_acc_status status = c_bsm_ranks_create(&transport, ranks);
  if (status != C_ACC_SUCCESS) free(link);
  return status;
}
