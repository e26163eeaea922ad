#include "lifecycle.h"

#include "common/status.h"

#include <stdatomic.h>

/* Only the core's master thread changes it. */
static atomic_long references;

c_acc_status lifecycle_check(void) {
  if (references) return c_acc_device_count(&(int){0}); /* the core refuses a forked child */
  return FAIL(C_ACC_ERROR_LIFECYCLE, "the library is not initialised; call c_smm_init first");
}

c_acc_status lifecycle_init(c_acc_status (*start)(void)) {
  TRY(c_acc_init());
  const c_acc_status status = references ? C_ACC_SUCCESS : start();
  if (status == C_ACC_SUCCESS)
    ++references;
  else
    c_acc_finalize();
  return status;
}

c_acc_status lifecycle_finalize(c_acc_status (*stop)(void)) {
  if (!references) return FAIL(C_ACC_ERROR_LIFECYCLE, "there is no init left to match it");
  /* The core refuses this on any thread but its master, before anything here has changed. */
  TRY(c_acc_init());
  const c_acc_status status = --references == 0 ? stop() : C_ACC_SUCCESS;
  c_acc_finalize();
  TRY(c_acc_finalize());
  return status;
}
