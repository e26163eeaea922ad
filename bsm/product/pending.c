#include "bsm/matrix/blocks.h"
#include "common/status.h"
#include "product.h"

c_acc_status device_set(struct call *call, const struct matrix *matrix, const c_bsm_input *input,
                        struct storage *storage) {
  (void)call, (void)matrix, (void)input, (void)storage;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the device cannot build a matrix");
}

c_acc_status device_get(struct call *call, const struct matrix *matrix,
                        const c_bsm_output *output) {
  (void)call, (void)matrix, (void)output;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the device cannot read a matrix");
}

c_acc_status device_find_order(struct call *call, const struct matrix *matrix,
                               struct order *order) {
  (void)call, (void)matrix, (void)order;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the device cannot order a matrix");
}

c_acc_status device_multiply(struct call *call, const struct product *product,
                             const struct order *row_order, const struct order *column_order,
                             struct outcome *outcome) {
  (void)call, (void)product, (void)row_order, (void)column_order, (void)outcome;
  return FAIL(C_ACC_ERROR_UNSUPPORTED, "the device cannot multiply");
}
