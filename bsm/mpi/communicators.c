/* The functions of c_bsm_mpi.h. A communicator keeps its ranks as an attribute. */
#include "c_bsm_mpi.h"
#include "common/status.h"
#include "transport.h"

#include <pthread.h>
#include <stdbool.h>

static int attribute_key = MPI_KEYVAL_INVALID;
static bool has_initialised_mpi;

static c_acc_status check_running(void) {
  int is_initialised = 0, is_finalised = 0;
  TRY(CALL_MPI(MPI_Initialized, &is_initialised));
  TRY(CALL_MPI(MPI_Finalized, &is_finalised));
  if (is_initialised && !is_finalised) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_LIFECYCLE, "%s",
              is_finalised ? "MPI is finalised already"
                           : "MPI is not initialised, or the caller uses another MPI library than "
                             "libc_bsm_mpi was built with");
}

/* Open MPI gives a null pointer for a handle that it does not know. */
static c_acc_status communicator_of(int handle, MPI_Comm *communicator) {
  int is_inter = 0;
  TRY(check_running());
  *communicator = MPI_Comm_f2c(handle);
  if (!*communicator || *communicator == MPI_COMM_NULL)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%d is not the Fortran handle of a communicator", handle);
  TRY(CALL_MPI(MPI_Comm_test_inter, *communicator, &is_inter));
  return is_inter ? FAIL(C_ACC_ERROR_ARGUMENT, "the communicator is an intercommunicator")
                  : C_ACC_SUCCESS;
}

/* The ranks may have ended with c_bsm already. */
static int end_attribute(MPI_Comm communicator, int key, void *ranks, void *context) {
  (void)communicator, (void)key, (void)context;
  c_bsm_ranks_destroy(ranks);
  return MPI_SUCCESS;
}

static void create_key(void) {
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_attribute, &attribute_key, NULL);
}

static c_acc_status is_true_on_all(MPI_Comm communicator, int *is_true) {
  return CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, is_true, 1, MPI_INT, MPI_LAND, communicator);
}

static c_acc_status make_ranks(MPI_Comm communicator, c_bsm_ranks *ranks) {
  MPI_Comm duplicate = MPI_COMM_NULL;
  TRY(CALL_MPI(MPI_Comm_dup, communicator, &duplicate));
  const c_acc_status status = transport_open(duplicate, ranks);
  int is_open = status == C_ACC_SUCCESS;
  TRY(is_true_on_all(communicator, &is_open));
  if (is_open) return CALL_MPI(MPI_Comm_set_attr, communicator, attribute_key, *ranks);
  if (status != C_ACC_SUCCESS) {
    MPI_Comm_free(&duplicate);
    return status;
  }
  c_bsm_ranks_destroy(*ranks);
  return FAIL(C_ACC_ERROR_LIFECYCLE, "another rank has not initialised c_bsm, or is out of memory");
}

static c_acc_status get_ranks(int handle, c_bsm_ranks *ranks) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  MPI_Comm communicator = MPI_COMM_NULL;
  c_bsm_ranks kept = NULL;
  int is_live = 0;
  TRY(communicator_of(handle, &communicator));
  pthread_once(&once, create_key);
  TRY(CALL_MPI(MPI_Comm_get_attr, communicator, attribute_key, &kept, &is_live));
  c_bsm_ranks_info info = {.size = sizeof info};
  is_live = is_live && c_bsm_ranks_query(kept, &info) == C_ACC_SUCCESS;
  TRY(is_true_on_all(communicator, &is_live));
  if (!is_live) TRY(make_ranks(communicator, &kept));
  if (!ranks) return FAIL(C_ACC_ERROR_ARGUMENT, "ranks is NULL");
  *ranks = kept;
  return C_ACC_SUCCESS;
}

static c_acc_status start(int *world) {
  int is_initialised = 0, level = 0;
  if (!world) return FAIL(C_ACC_ERROR_ARGUMENT, "world is NULL");
  TRY(CALL_MPI(MPI_Initialized, &is_initialised));
  if (!is_initialised) {
    TRY(CALL_MPI(MPI_Init_thread, NULL, NULL, MPI_THREAD_FUNNELED, &level));
    has_initialised_mpi = true;
  }
  TRY(check_running());
  *world = MPI_Comm_c2f(MPI_COMM_WORLD);
  return C_ACC_SUCCESS;
}

static c_acc_status stop(void) {
  if (!has_initialised_mpi) return C_ACC_SUCCESS;
  has_initialised_mpi = false;
  TRY(check_running());
  return status_of("MPI_Finalize", MPI_Finalize());
}

static c_acc_status sum(int handle, double *values, int count) {
  MPI_Comm communicator = MPI_COMM_NULL;
  TRY(communicator_of(handle, &communicator));
  if (count < 0) return FAIL(C_ACC_ERROR_ARGUMENT, "count is %d", count);
  if (count && !values) return FAIL(C_ACC_ERROR_ARGUMENT, "values is NULL");
  if (!count) return C_ACC_SUCCESS;
  return CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, communicator);
}

c_acc_status c_bsm_mpi_ranks(int communicator, c_bsm_ranks *ranks) {
  return named(__func__, get_ranks(communicator, ranks));
}

c_acc_status c_bsm_mpi_start(int *world) { return named(__func__, start(world)); }

c_acc_status c_bsm_mpi_stop(void) { return named(__func__, stop()); }

c_acc_status c_bsm_mpi_sum(int communicator, double *values, int count) {
  return named(__func__, sum(communicator, values, count));
}
