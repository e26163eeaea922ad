#include "ranks.h"

#include "common/mpi_library.h"
#include "common/shape.h"
#include "common/status.h"

#include <pthread.h>
#include <stdio.h>

static struct mpi_library mpi;
static char fault[512]; /* of the loading */

static void load(void) {
  if (mpi_library_load(&mpi) != C_ACC_SUCCESS)
    snprintf(fault, sizeof fault, "%s", c_acc_error_message());
}

c_acc_status ranks_connect(const struct ranks *ranks) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (ranks->count == 1) return C_ACC_SUCCESS;
  pthread_once(&once, load);
  if (*fault) return FAIL(C_ACC_ERROR_UNAVAILABLE, "%s", fault);
  return mpi.sum(ranks->communicator, NULL, 0); /* which checks the communicator */
}

void ranks_sum(const struct ranks *ranks, double *values, int count) {
  /* It can fail only in MPI, on the program's own communicator, whose error handler then acts. */
  if (ranks->count > 1) mpi.sum(ranks->communicator, values, count);
}

c_acc_status ranks_agree(const struct ranks *ranks, c_acc_status status) {
  double failures = status != C_ACC_SUCCESS;
  ranks_sum(ranks, &failures, 1);
  if (status != C_ACC_SUCCESS || failures == 0) return status;
  return FAIL(C_ACC_ERROR_BACKEND, "another rank has failed");
}

c_acc_status ranks_create_matrix(const struct ranks *ranks, const c_bsm_shape *shape,
                                 c_bsm_matrix *matrix) {
  c_bsm_shape on_ranks = *shape;
  if (ranks->count > 1) TRY(mpi.ranks(ranks->communicator, &on_ranks.ranks));
  return c_bsm_create(C_ACC_SELECTED, &on_ranks, matrix);
}

c_acc_status ranks_deliver(const struct ranks *ranks, block_owner owner, void *context,
                           c_bsm_matrix *matrix) {
  if (ranks->count == 1) return C_ACC_SUCCESS;
  c_bsm_info info = {.size = sizeof info};
  TRY(c_bsm_query(*matrix, &info));
  const c_bsm_shape shape = shape_from(&info);
  const c_bsm_selection selection = {sizeof selection, owner, .context = context};
  c_bsm_matrix own = NULL;
  c_acc_status status = ranks_agree(ranks, c_bsm_create(info.device, &shape, &own));
  if (status == C_ACC_SUCCESS) status = c_bsm_take(*matrix, &selection, own, NULL);
  c_bsm_destroy(status == C_ACC_SUCCESS ? *matrix : own);
  if (status == C_ACC_SUCCESS) *matrix = own;
  return status;
}
