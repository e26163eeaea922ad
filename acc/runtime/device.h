/* The active backend's devices, and which one is selected. The layers above keep what they have for
 * each device in arrays of their own, by its index. */
#ifndef ACC_DEVICE_H
#define ACC_DEVICE_H

#include "c_acc.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct device {
  int index;
  c_acc_device_info info;
  atomic_bool is_lost; /* set after `fault` */
  char fault[256];     /* the cause, which the calls that clean up after it would else hide */

  /* Opened on first use: a context costs time and memory, and most processes use one device. */
  pthread_mutex_t opening;
  atomic_bool is_open; /* set after the members below */
  void *native;
  int least_priority, greatest_priority;
};

/* devices_destroy must follow, also after a failure. */
c_acc_status devices_create(int count);
void devices_destroy(void);

int devices_count(void);

/* The index must be valid. Does not open the device. */
struct device *device_at(int index);

/* Opens the device, and refuses one that is lost. The index may be C_ACC_SELECTED. */
c_acc_status device_get(int index, struct device **device);

/* Does not open it. */
c_acc_status device_find(int index, struct device **device);

c_acc_status device_check_alive(const struct device *device);

/* Takes the thread's message for the cause, unless the device is lost already. */
void device_lose(struct device *device);

/* Passes on the status of a call into the plugin, and remembers a fault. */
static inline c_acc_status device_result(struct device *device, c_acc_status status) {
  if (status == C_ACC_ERROR_DEVICE_LOST) device_lose(device);
  return status;
}

#endif
