#include "product.h"

#include "common/status.h"

#include <time.h>

c_acc_status product_end_phase(const struct call *call, const struct product *product,
                               struct outcome *outcome, double *seconds) {
  if (!product->is_timed) return C_ACC_SUCCESS;
  TRY(c_acc_stream_synchronize(call->stream));
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  const double clock = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
  if (seconds) *seconds += clock - outcome->clock;
  outcome->clock = clock;
  return C_ACC_SUCCESS;
}
