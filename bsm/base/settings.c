#include "settings.h"

#include "common/environment.h"

struct settings settings;

c_acc_status settings_read(void) {
  settings = (struct settings){.is_gpu_aware = -1};
  return environment_number("C_BSM_GPU_AWARE", 1, "0 or 1", &settings.is_gpu_aware);
}
