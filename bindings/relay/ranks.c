#include "ranks.h"

#include "common/status.h"

c_acc_status ranks_connect(const struct ranks *ranks) {
  if (ranks->count == 1) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the bindings serve only one rank");
}

/* NOLINTNEXTLINE(readability-non-const-parameter): one rank's values are the sums */
void ranks_sum(const struct ranks *ranks, double *values, int count) {
  (void)ranks, (void)values, (void)count;
}

c_acc_status ranks_agree(const struct ranks *ranks, c_acc_status status) {
  double failures = status != C_ACC_SUCCESS;
  ranks_sum(ranks, &failures, 1);
  if (status != C_ACC_SUCCESS || failures == 0) return status;
  return FAIL(C_ACC_ERROR_BACKEND, "another rank has failed");
}

c_acc_status ranks_create_matrix(const struct ranks *ranks, const c_bsm_shape *shape,
                                 c_bsm_matrix *matrix) {
  (void)ranks;
  return c_bsm_create(C_ACC_SELECTED, shape, matrix);
}

c_acc_status ranks_deliver(const struct ranks *ranks, block_owner owner, void *context,
                           c_bsm_matrix *matrix) {
  (void)ranks, (void)owner, (void)context, (void)matrix;
  return C_ACC_SUCCESS;
}
