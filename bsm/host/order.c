#include "host.h"

c_acc_status host_find_order(struct call *call, const struct matrix *matrix, struct order *order) {
  (void)call;
  for (int32_t row = 0; row < matrix->rows.count; ++row) order->sequence[row] = row;
  return C_ACC_SUCCESS;
}
