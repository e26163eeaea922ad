#include "lifecycle.h"

#include "common/profile.h"
#include "common/status.h"
#include "settings.h"
#include "smm/multiply/background.h"
#include "smm/multiply/kernel_table.h"
#include "smm/multiply/statistics.h"
#include "smm/multiply/trace.h"
#include "smm/tuning/table.h"

#include <stdatomic.h>

/* Only the core's master thread changes it. */
static atomic_long references;

c_acc_status lifecycle_check(void) {
  if (references) return c_acc_device_count(&(int){0}); /* the core refuses a forked child */
  return FAIL(C_ACC_ERROR_LIFECYCLE, "the library is not initialised; call c_smm_init first");
}

static c_acc_status start(void) {
  TRY(settings_read());
  PROFILE_INIT();
  c_acc_status status = table_load();
  if (status == C_ACC_SUCCESS) status = trace_begin();
  if (status != C_ACC_SUCCESS) table_unload();
  return status;
}

static c_acc_status take_reference(void) {
  TRY(c_acc_init());
  const c_acc_status status = references ? C_ACC_SUCCESS : start();
  if (status == C_ACC_SUCCESS)
    ++references;
  else
    c_acc_finalize();
  return status;
}

static c_acc_status stop(void) {
  background_stop();
  const c_acc_status traced = trace_end();
  statistics_end();
  table_unload();
  TRY(kernel_table_clear());
  return traced;
}

static c_acc_status drop_reference(void) {
  if (!references) return FAIL(C_ACC_ERROR_LIFECYCLE, "there is no init left to match it");
  /* The core refuses this on any thread but its master, before anything here has changed. */
  TRY(c_acc_init());
  const c_acc_status status = --references == 0 ? stop() : C_ACC_SUCCESS;
  c_acc_finalize();
  TRY(c_acc_finalize());
  return status;
}

c_acc_status c_smm_init(void) { return named(__func__, take_reference()); }

c_acc_status c_smm_finalize(void) { return named(__func__, drop_reference()); }
