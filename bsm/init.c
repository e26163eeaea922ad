/* Starts and stops the parts of the library. This is the only file that knows them all. */
#include "bsm/base/lifecycle.h"
#include "bsm/base/matrix.h"
#include "bsm/base/settings.h"
#include "bsm/device/launcher.h"
#include "bsm/product/self_check.h"
#include "common/profile.h"
#include "common/status.h"

static c_acc_status start(void) {
  PROFILE_INIT();
  return settings_read();
}

static c_acc_status stop(void) {
  matrices_withdraw_all();
  ranks_withdraw_all();
  self_checks_forget();
  return launchers_clear();
}

c_acc_status c_bsm_init(void) { return named(__func__, references_take(&inits, start)); }

c_acc_status c_bsm_finalize(void) { return named(__func__, references_drop(&inits, stop)); }
