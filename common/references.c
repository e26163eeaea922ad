#include "references.h"

#include "status.h"

c_acc_status references_check(const struct references *references) {
  if (references->count) return c_acc_device_count(&(int){0}); /* it refuses a forked child */
  return FAIL(C_ACC_ERROR_LIFECYCLE, "the library is not initialised; call %s first",
              references->init_name);
}

c_acc_status references_take(struct references *references, c_acc_status (*start)(void)) {
  TRY(references->init_below());
  const c_acc_status status = references->count ? C_ACC_SUCCESS : start();
  if (status == C_ACC_SUCCESS)
    ++references->count;
  else
    references->finalize_below();
  return status;
}

c_acc_status references_drop(struct references *references, c_acc_status (*stop)(void)) {
  if (!references->count) return FAIL(C_ACC_ERROR_LIFECYCLE, "there is no init left to match it");
  /* The core refuses this on any thread but its master, before anything here has changed. */
  TRY(c_acc_init());
  const c_acc_status status = --references->count == 0 ? stop() : C_ACC_SUCCESS;
  c_acc_finalize();
  TRY(references->finalize_below());
  return status;
}
