#include "event.h"

#include "acc/base/handle.h"
#include "lifecycle.h"
#include "plugin.h"
#include "stream.h"

#include <stdlib.h>

struct event {
  struct device *device;
  void *object; /* the plugin's */
  bool is_timed;
  atomic_bool may_be_recorded; /* by us, or by a client that has the native event */
};

/* Takes over the plugin's object, also when it fails. */
static c_acc_status publish(const struct event *value, c_acc_event *result) {
  struct event *event = malloc(sizeof *event);
  void *handle = NULL;
  if (event) *event = *value;
  const c_acc_status status =
      event ? handle_create(HANDLE_EVENT, event, &handle) : FAIL_NO_HOST_MEMORY();
  if (status == C_ACC_SUCCESS) {
    *result = handle;
  } else {
    backend.event_destroy(value->object);
    free(event);
  }
  return status;
}

/* Refuses the event of a lost device. */
static c_acc_status event_get(c_acc_event handle, struct event **event) {
  void *object = NULL;
  TRY(handle_find(HANDLE_EVENT, handle, &object));
  *event = object;
  return device_check_alive((*event)->device);
}

void event_delete(void *event) {
  backend.event_destroy(((struct event *)event)->object);
  free(event);
}

c_acc_status c_acc_event_create(int device, unsigned flags, c_acc_event *event) {
  ENTER();
  REQUIRE_POINTER(event);
  REQUIRE_FLAGS(flags, C_ACC_EVENT_TIMED);
  struct event value = {.is_timed = flags & C_ACC_EVENT_TIMED};
  TRY(device_get(device, &value.device));
  TRY(device_result(value.device, backend.event_create(value.device->index, flags, &value.object)));
  return publish(&value, event);
}

c_acc_status c_acc_event_adopt(int device, void *native, c_acc_event *event) {
  ENTER();
  REQUIRE_POINTER(event);
  if (!backend.event_adopt) return plugin_lacks("native events");
  REQUIRE_POINTER(native);
  /* Only the vendor knows whether it is timed, and c_acc_event_elapsed passes on its refusal. */
  struct event value = {.is_timed = true, .may_be_recorded = true};
  TRY(device_get(device, &value.device));
  TRY(device_result(value.device, backend.event_adopt(value.device->index, native, &value.object)));
  return publish(&value, event);
}

c_acc_status c_acc_event_destroy(c_acc_event event) {
  ENTER();
  if (!event) return C_ACC_SUCCESS;
  void *object = NULL;
  TRY(handle_take(HANDLE_EVENT, event, &object));
  event_delete(object);
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_event_record(c_acc_event event, c_acc_stream stream) {
  ENTER();
  struct event *found = NULL;
  struct stream *on = NULL;
  TRY(event_get(event, &found));
  TRY(stream_get_running(stream, &on));
  TRY(stream_check_device(on, "event", found->device));
  TRY(stream_enqueued(on, backend.event_record(found->object, on->object)));
  found->may_be_recorded = true;
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_stream_wait(c_acc_stream stream, c_acc_event event) {
  ENTER();
  struct stream *found = NULL;
  struct event *awaited = NULL;
  TRY(stream_get_running(stream, &found));
  TRY(event_get(event, &awaited));
  return stream_enqueued(found, backend.stream_wait(found->object, awaited->object));
}

c_acc_status c_acc_event_query(c_acc_event event, int *is_complete) {
  ENTER();
  REQUIRE_POINTER(is_complete);
  struct event *found = NULL;
  TRY(event_get(event, &found));
  return device_result(found->device, backend.event_query(found->object, is_complete));
}

c_acc_status c_acc_event_synchronize(c_acc_event event) {
  ENTER();
  struct event *found = NULL;
  TRY(event_get(event, &found));
  return device_result(found->device, backend.event_synchronize(found->object));
}

static c_acc_status get_timed(const char *name, c_acc_event handle, struct event **event) {
  TRY(event_get(handle, event));
  if (!(*event)->is_timed)
    return FAIL(C_ACC_ERROR_ARGUMENT, "%s was created without C_ACC_EVENT_TIMED", name);
  if (!(*event)->may_be_recorded) return FAIL(C_ACC_ERROR_ARGUMENT, "%s was never recorded", name);
  return C_ACC_SUCCESS;
}

c_acc_status c_acc_event_elapsed(c_acc_event start, c_acc_event stop, double *seconds) {
  ENTER();
  REQUIRE_POINTER(seconds);
  struct event *first = NULL, *last = NULL;
  TRY(get_timed("start", start, &first));
  TRY(get_timed("stop", stop, &last));
  struct device *device = first->device;
  if (last->device != device)
    return FAIL(C_ACC_ERROR_ARGUMENT, "start is of device %d, stop of device %d", device->index,
                last->device->index);
  TRY(device_result(device, backend.event_synchronize(first->object)));
  TRY(device_result(device, backend.event_synchronize(last->object)));
  return device_result(device, backend.event_elapsed(first->object, last->object, seconds));
}

c_acc_status c_acc_event_native(c_acc_event event, void **native) {
  ENTER();
  REQUIRE_POINTER(native);
  struct event *found = NULL;
  TRY(event_get(event, &found));
  *native = backend.event_native ? backend.event_native(found->object) : NULL;
  if (*native) found->may_be_recorded = true;
  return C_ACC_SUCCESS;
}
