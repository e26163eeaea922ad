#include "upload.h"

#include "common/status.h"

#include <pthread.h>
#include <stdlib.h>

/* One for each device is enough, since the bus carries one copy at a time. */
struct lane {
  struct lane *next;
  int device;
  c_acc_stream stream;
  c_acc_event has_arrived;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct lane *lanes;

static c_acc_status find_lane(int device, struct lane **found) {
  struct lane *lane = lanes;
  while (lane && lane->device != device) lane = lane->next;
  if (!lane) {
    lane = calloc(1, sizeof *lane);
    if (!lane) return FAIL_NO_HOST_MEMORY();
    *lane = (struct lane){.next = lanes, .device = device};
    lanes = lane;
  }
  *found = lane;
  if (!lane->stream) TRY(c_acc_stream_create(device, 0, &lane->stream));
  return lane->has_arrived ? C_ACC_SUCCESS : c_acc_event_create(device, 0, &lane->has_arrived);
}

static c_acc_status upload_on(c_acc_stream stream, const void *pinned, size_t bytes, void **copy) {
  TRY(c_acc_memory_allocate(C_ACC_MEMORY_DEVICE, bytes, stream, copy));
  return c_acc_copy_to_device(*copy, pinned, bytes, stream);
}

static c_acc_status upload_on_lane(int device, const void *pinned, size_t bytes, c_acc_stream user,
                                   void **copy) {
  struct lane *lane = NULL;
  TRY(find_lane(device, &lane));
  c_acc_status status = upload_on(lane->stream, pinned, bytes, copy);
  if (status == C_ACC_SUCCESS) status = c_acc_event_record(lane->has_arrived, lane->stream);
  if (status == C_ACC_SUCCESS) status = c_acc_stream_wait(user, lane->has_arrived);
  /* `user` is then not behind the copy, which may still read `pinned`. */
  if (status != C_ACC_SUCCESS) c_acc_stream_synchronize(lane->stream);
  return status;
}

c_acc_status upload_beside(const void *pinned, size_t bytes, c_acc_stream user, void **copy) {
  int device = 0, is_recording = 0;
  *copy = NULL;
  TRY(c_acc_stream_device(user, &device));
  TRY(c_acc_stream_is_recording(user, &is_recording));
  pthread_mutex_lock(&lock);
  const c_acc_status status = is_recording ? upload_on(user, pinned, bytes, copy)
                                           : upload_on_lane(device, pinned, bytes, user, copy);
  pthread_mutex_unlock(&lock);
  if (status != C_ACC_SUCCESS) {
    c_acc_memory_free(*copy, user);
    *copy = NULL;
  }
  return status;
}

void uploads_end(void) {
  while (lanes) {
    struct lane *lane = lanes;
    lanes = lane->next;
    c_acc_event_destroy(lane->has_arrived);
    c_acc_stream_destroy(lane->stream);
    free(lane);
  }
}
