/* The active backend's devices, and which one is selected. */
#ifndef ACC_DEVICE_H
#define ACC_DEVICE_H

#include "acc/mapping/table.h"
#include "acc/memory/pool.h"
#include "c_acc.h"

#include <pthread.h>
#include <stdatomic.h>

struct stream;

struct device {
  int index;
  c_acc_device_info info;
  struct pool pools[MEMORY_KINDS];
  struct table table;
  atomic_bool is_lost;

  /* Opened on first use: a context costs time and memory, and most processes use one device. */
  pthread_mutex_t opening;
  struct stream *_Atomic default_stream; /* set last, so it also says that the device is open */
  void *native;
  int least_priority, greatest_priority;
};

c_acc_status devices_create(int count);
void devices_destroy(void);

void devices_visit(void (*visit)(struct device *device));

/* Opens the device, and refuses one that is lost. The index may be C_ACC_SELECTED. */
c_acc_status device_get(int index, struct device **device);

/* Does not open it. */
c_acc_status device_find(int index, struct device **device);

c_acc_status device_check_alive(const struct device *device);

/* Passes on the status of a call into the plugin, and remembers a fault. */
static inline c_acc_status device_result(struct device *device, c_acc_status status) {
  if (status == C_ACC_ERROR_DEVICE_LOST) device->is_lost = true;
  return status;
}

#endif
