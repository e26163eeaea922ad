#include "common/status.h"
#include "host.h"

c_acc_status host_set(struct call *call, const struct matrix *matrix, const c_bsm_input *input,
                      struct storage *storage) {
  (void)call, (void)matrix, (void)input, (void)storage;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the host cannot build a matrix");
}

void host_get(const struct matrix *matrix, const c_bsm_output *output) {
  (void)matrix, (void)output;
}

c_acc_status host_find_order(struct call *call, const struct matrix *matrix, struct order *order) {
  (void)call, (void)matrix, (void)order;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the host cannot order a matrix");
}

c_acc_status host_multiply(struct call *call, const struct product *product,
                           const struct order *row_order, const struct order *column_order,
                           struct outcome *outcome) {
  (void)call, (void)product, (void)row_order, (void)column_order, (void)outcome;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the host cannot multiply");
}
