/* Events, over those of the plugin. */
#ifndef ACC_EVENT_H
#define ACC_EVENT_H

#include "device.h"

struct event {
  struct device *device;
  void *object; /* the plugin's */
  bool is_timed;
  atomic_bool may_be_recorded; /* by us, or by a client that has the native event */
};

/* Refuses the event of a lost device. */
c_acc_status event_get(c_acc_event handle, struct event **event);

void event_delete(void *event);

#endif
