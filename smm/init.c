/* Starts and stops the parts of the library. This is the only file that knows them all. */
#include "common/profile.h"
#include "common/status.h"
#include "smm/base/kept.h"
#include "smm/base/lifecycle.h"
#include "smm/base/settings.h"
#include "smm/blocks/block_kernel.h"
#include "smm/host/workspace.h"
#include "smm/multiply/background.h"
#include "smm/multiply/kernel_table.h"
#include "smm/multiply/statistics.h"
#include "smm/multiply/trace.h"
#include "smm/tuning/table.h"

static c_acc_status start(void) {
  TRY(settings_read());
  PROFILE_INIT();
  c_acc_status status = table_load();
  if (status == C_ACC_SUCCESS) status = trace_begin();
  if (status != C_ACC_SUCCESS) table_unload();
  return status;
}

/* Every part stops. The latest failure is returned, since the message is that one's. */
static c_acc_status stop(void) {
  background_stop();
  const c_acc_status traced = trace_end();
  statistics_end();
  table_unload();
  const c_acc_status cleared = block_kernels_clear();
  const c_acc_status released = kept_clear();
  const c_acc_status destroyed = kernel_table_clear();
  workspaces_free();
  TRY(destroyed);
  TRY(released);
  TRY(cleared);
  return traced;
}

c_acc_status c_smm_init(void) { return named(__func__, references_take(&inits, start)); }

c_acc_status c_smm_finalize(void) { return named(__func__, references_drop(&inits, stop)); }
