#include "device.h"

#include "acc/base/settings.h"
#include "common/device_choice.h"
#include "common/input_struct.h"
#include "lifecycle.h"
#include "plugin.h"
#include "vendor_call.h"

#include <stdio.h>
#include <stdlib.h>

static struct device *devices;
static int device_count;
static atomic_int selected;

/* A thread's override holds only for the init under which it was made. */
static uint64_t generation;
static _Thread_local struct {
  uint64_t generation;
  int index;
} override;

static c_acc_status describe(struct device *device, int index) {
  device->index = index;
  device->info.size = sizeof device->info;
  TRY(backend.device_query(index, &device->info));
  device->info.backend = plugin_name();
  if (!device->info.name) device->info.name = "";
  if (!device->info.architecture) device->info.architecture = "";
  if (!device->info.compiler) device->info.compiler = "";
  pthread_mutex_init(&device->opening, NULL);
  return C_ACC_SUCCESS;
}

static c_acc_status known_info(int device, c_acc_device_info *info) {
  *info = devices[device].info;
  return C_ACC_SUCCESS;
}

static int device_of_rank(int rank) {
  int device = 0, suited = 0;
  find_suited_device(known_info, device_count, 0, &device, &suited);
  if (suited) find_suited_device(known_info, device_count, rank % suited, &device, &suited);
  return device;
}

static c_acc_status select_default(void) {
  if (settings.device >= device_count)
    return FAIL(C_ACC_ERROR_UNAVAILABLE, "C_ACC_DEVICE is %d, but backend %s has devices 0 to %d",
                settings.device, plugin_name(), device_count - 1);
  selected = settings.device >= 0 ? settings.device : device_of_rank(settings.local_rank);
  c_acc_log(1, "backend %s, device %d: %s", plugin_name(), selected, devices[selected].info.name);
  return C_ACC_SUCCESS;
}

c_acc_status devices_create(int count) {
  devices = calloc((size_t)count, sizeof *devices);
  if (!devices) return FAIL_NO_HOST_MEMORY();
  device_count = count;
  ++generation;
  for (int i = 0; i < count; ++i) TRY(describe(&devices[i], i));
  return select_default();
}

void devices_destroy(void) {
  for (int i = 0; i < device_count; ++i)
    if (devices[i].is_open) backend.device_close(i);
  free(devices);
  devices = NULL;
  device_count = 0;
}

int devices_count(void) { return device_count; }

struct device *device_at(int index) {
  return &devices[index];
}

static c_acc_status open_device(void *opaque) {
  struct device *device = opaque;
  TRY(backend.device_open(device->index, &device->native));
  c_acc_status status = C_ACC_SUCCESS;
  if (backend.stream_priorities)
    status = backend.stream_priorities(device->index, &device->least_priority,
                                       &device->greatest_priority);
  if (status != C_ACC_SUCCESS) backend.device_close(device->index);
  device->is_open = status == C_ACC_SUCCESS;
  return status;
}

static int selection(void) { return override.generation == generation ? override.index : selected; }

c_acc_status device_find(int index, struct device **device) {
  if (index == C_ACC_SELECTED) index = selection();
  if (index < 0 || index >= device_count)
    return FAIL(C_ACC_ERROR_UNAVAILABLE, "there is no device %d: backend %s has devices 0 to %d",
                index, plugin_name(), device_count - 1);
  *device = &devices[index];
  return C_ACC_SUCCESS;
}

c_acc_status device_check_alive(const struct device *device) {
  if (!device->is_lost) return C_ACC_SUCCESS;
  return FAIL(C_ACC_ERROR_DEVICE_LOST, "device %d was lost in an earlier fault: %s", device->index,
              device->fault);
}

void device_lose(struct device *device) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  if (!device->is_lost) snprintf(device->fault, sizeof device->fault, "%s", error_cause());
  device->is_lost = true;
  pthread_mutex_unlock(&lock);
}

c_acc_status device_get(int index, struct device **device) {
  TRY(device_find(index, device));
  TRY(device_check_alive(*device));
  if ((*device)->is_open) return C_ACC_SUCCESS;
  pthread_mutex_lock(&(*device)->opening);
  const c_acc_status status =
      (*device)->is_open ? C_ACC_SUCCESS : vendor_call(open_device, *device);
  pthread_mutex_unlock(&(*device)->opening);
  return status;
}

c_acc_status c_acc_device_count(int *count) {
  ENTER();
  REQUIRE_POINTER(count);
  *count = device_count;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_device_query(int device, c_acc_device_info *info) {
  ENTER();
  struct device *found = NULL;
  TRY(device_find(device, &found));
  return error_in_call(input_write_struct("info", info, &found->info, sizeof found->info));
}

c_acc_status c_acc_device_select(int device) {
  ENTER();
  struct device *found = NULL;
  TRY(device_find(device, &found));
  /* Some clients reselect before every stack: a store would bounce this line between cores. */
  if (selected != found->index) selected = found->index;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_device_select_for_thread(int device) {
  ENTER();
  struct device *found = NULL;
  if (device != C_ACC_SELECTED) TRY(device_find(device, &found));
  override.generation = found ? generation : 0;
  override.index = device;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_device_selected(int *device) {
  ENTER();
  REQUIRE_POINTER(device);
  *device = selection();
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_device_native(int device, void **native) {
  ENTER();
  REQUIRE_POINTER(native);
  struct device *found = NULL;
  TRY(device_get(device, &found));
  *native = found->native;
  return C_ACC_SUCCESS;
}
