#include "devices.h"

#include "common/device_choice.h"
#include "common/status.h"

static c_acc_status query(int device, c_acc_device_info *info) {
  *info = (c_acc_device_info){.size = sizeof *info};
  return c_acc_device_query(device, info);
}

c_acc_status devices_count_shown(int *count) {
  int all = 0;
  if (!count) return FAIL(C_ACC_ERROR_ARGUMENT, "count is NULL");
  TRY(c_acc_device_count(&all));
  return find_suited_device(query, all, 0, &(int){0}, count);
}

c_acc_status devices_translate(int *device) {
  int all = 0;
  TRY(c_acc_device_count(&all));
  return find_suited_device(query, all, *device, device, &(int){0});
}
