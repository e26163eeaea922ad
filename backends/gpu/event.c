#include "gpu.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* HIP does not define what happens if an event is recorded again while it is pending. On HIP, one
 * of our events is therefore a ring of native events, in the order in which they were recorded, and
 * each new record takes one that has completed. */
struct record {
  gpu_event native;
  struct record *next;
};

struct event {
  struct record *_Atomic latest;
  pthread_mutex_t recording;
  int device;
  unsigned flags;
  bool is_adopted;
};

static c_acc_status new_record(const struct event *event, gpu_event adopted,
                               struct record **result) {
  struct record *record = malloc(sizeof *record);
  if (!record) return FAIL_NO_HOST_MEMORY();
  *record = (struct record){adopted, record};
  const c_acc_status status =
      adopted ? C_ACC_SUCCESS
              : GPU_ON(event->device, gpu_event_create(&record->native, event->flags));
  if (status == C_ACC_SUCCESS)
    *result = record;
  else
    free(record);
  return status;
}

static c_acc_status new_event(int device, unsigned flags, gpu_event adopted, void **result) {
  struct event *event = malloc(sizeof *event);
  if (!event) return FAIL_NO_HOST_MEMORY();
  *event = (struct event){NULL, PTHREAD_MUTEX_INITIALIZER, device, flags, adopted != NULL};
  struct record *record = NULL;
  const c_acc_status status = new_record(event, adopted, &record);
  event->latest = record;
  if (status == C_ACC_SUCCESS)
    *result = event;
  else
    free(event);
  return status;
}

static c_acc_status event_create(int device, unsigned flags, void **event) {
  return new_event(device, flags & C_ACC_EVENT_TIMED ? 0 : GPU_EVENT_UNTIMED, NULL, event);
}

static c_acc_status event_adopt(int device, void *native, void **event) {
  return new_event(device, 0, native, event);
}

static void event_destroy(void *opaque) {
  struct event *event = opaque;
  struct record *record = event->latest->next;
  event->latest->next = NULL;
  while (record) {
    struct record *next = record->next;
    if (!event->is_adopted) GPU_QUIETLY_ON(event->device, gpu_event_destroy(record->native));
    free(record);
    record = next;
  }
  free(event);
}

gpu_event gpu_event_latest(void *event) { return ((struct event *)event)->latest->native; }

static void *event_native(void *event) { return gpu_event_latest(event); }

static c_acc_status record_on_ring(struct event *event, gpu_stream stream) {
  struct record *oldest = event->latest->next;
  if (GPU_QUIETLY_ON(event->device, gpu_event_query(oldest->native)) == GPU_ERROR_NOT_READY) {
    TRY(new_record(event, NULL, &oldest));
    oldest->next = event->latest->next;
    event->latest->next = oldest;
  }
  TRY(GPU_ON(event->device, gpu_event_record(oldest->native, stream)));
  event->latest = oldest;
  return C_ACC_SUCCESS;
}

static c_acc_status event_record(void *opaque, void *stream) {
  struct event *event = opaque;
  gpu_stream on = ((struct stream *)stream)->native;
  if (GPU_RECORDS_PENDING_EVENTS || event->is_adopted)
    return GPU_ON(event->device, gpu_event_record(gpu_event_latest(event), on));
  pthread_mutex_lock(&event->recording);
  const c_acc_status status = record_on_ring(event, on);
  pthread_mutex_unlock(&event->recording);
  return status;
}

static c_acc_status event_query(void *opaque, int *is_complete) {
  struct event *event = opaque;
  const gpu_result result = GPU_QUIETLY_ON(event->device, gpu_event_query(gpu_event_latest(event)));
  *is_complete = result == GPU_SUCCESS;
  return result == GPU_ERROR_NOT_READY ? C_ACC_SUCCESS : gpu_status(result, "querying the event");
}

static c_acc_status event_synchronize(void *opaque) {
  struct event *event = opaque;
  return GPU_ON(event->device, gpu_event_synchronize(gpu_event_latest(event)));
}

static c_acc_status event_elapsed(void *start, void *stop, double *seconds) {
  float milliseconds = 0;
  TRY(GPU_ON(((struct event *)start)->device,
             gpu_event_elapsed(&milliseconds, gpu_event_latest(start), gpu_event_latest(stop))));
  *seconds = 1e-3 * milliseconds;
  return C_ACC_SUCCESS;
}

void gpu_add_events(c_acc_backend *table) {
  table->event_create = event_create;
  table->event_adopt = event_adopt;
  table->event_destroy = event_destroy;
  table->event_native = event_native;
  table->event_record = event_record;
  table->event_query = event_query;
  table->event_synchronize = event_synchronize;
  table->event_elapsed = event_elapsed;
}
