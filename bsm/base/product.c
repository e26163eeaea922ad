#include "product.h"

#include "common/clock.h"
#include "common/status.h"

c_acc_status product_end_phase(const struct call *call, const struct product *product,
                               struct outcome *outcome, double *seconds) {
  if (!product->is_timed) return C_ACC_SUCCESS;
  TRY(c_acc_stream_synchronize(call->stream));
  const double clock = seconds_now();
  if (seconds) *seconds += clock - outcome->clock;
  outcome->clock = clock;
  return C_ACC_SUCCESS;
}
