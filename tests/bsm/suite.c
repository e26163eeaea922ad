#include "suite.h"

#include "fallbacks.h"

c_bsm_ranks (*find_ranks)(void);

int start_bsm(void **state) {
  (void)state;
  OK(c_bsm_init());
  tested_ranks = find_ranks ? find_ranks() : NULL;
  return 0;
}

int stop_bsm(void **state) {
  OK(c_smm_init());
  OK(c_bsm_finalize());
  stop_libraries(state);
  assert_int_equal(take_fallbacks(), 0);
  return 0;
}

enum scale chosen_scale(void) {
  const char *scale = getenv("TEST_SCALE");
  if (scale && *scale) return (enum scale)MIN(strtoul(scale, NULL, 10), SCALE_LARGE);
  const c_acc_device_info device = selected_device();
  if (device.language == C_ACC_LANGUAGE_HOST) return SCALE_MEDIUM;
  const bool is_emulated = strcmp(chosen_backend(), "test") == 0;
  return is_emulated || device.kind != C_ACC_DEVICE_GPU ? SCALE_SMALL : SCALE_LARGE;
}

int tested_types(void) { return chosen_scale() == SCALE_SMALL ? 2 : TYPE_COUNT; }
