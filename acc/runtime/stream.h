/* Streams, each device's default stream, and the list of all of them. */
#ifndef ACC_STREAM_H
#define ACC_STREAM_H

#include "acc/base/list.h"
#include "command.h"
#include "device.h"
#include "progress.h"

/* What takes a stream's work instead of the plugin, while the stream records a graph. */
struct recorder {
  c_acc_status (*add)(struct recorder *recorder, const struct command *command);
  /* Ends the allocation for the client, and keeps its memory for the recorded commands. */
  c_acc_status (*keep_memory)(struct recorder *recorder, void *pointer);
  void (*destroy)(struct recorder *recorder);
};

struct stream {
  struct device *device;
  void *object;          /* the plugin's */
  atomic_int references; /* the handle's, and one for each fence */
  bool is_default;
  struct link in_all;

  struct progress progress;
  uint64_t first_position;

  /* Held to use `object` without holding the handle, and for the probe. */
  pthread_mutex_t lock;
  void *probe;                    /* an event with which fences poll, created on demand */
  struct progress_mark probed_to; /* what it has captured */

  struct recorder *_Atomic recording; /* NULL while the stream runs its work */
  pthread_mutex_t recording_lock;     /* held to change it, or what it points to */
};

/* Makes room for each device's default stream, which is created on first use. */
c_acc_status default_streams_create(void);
void default_streams_destroy(void);

/* The device must be open. Once this has succeeded for a device, it cannot fail. */
c_acc_status stream_get_default(struct device *device, struct stream **stream);

/* Ends an idle stream. Fences may keep the struct for longer. */
void stream_delete(void *stream);

void stream_unreference(struct stream *stream);

/* Resolves NULL to the default stream, and refuses the stream of a lost device. */
c_acc_status stream_get(c_acc_stream handle, struct stream **stream);

/* Like stream_get, for what cannot be recorded. */
c_acc_status stream_get_running(c_acc_stream handle, struct stream **stream);

/* Refuses a `thing`, such as "kernel", that is of another device than the stream. */
c_acc_status stream_check_device(const struct stream *stream, const char *thing,
                                 const struct device *device);

/* Returns NULL, and holds no lock, if the stream does not record. */
struct recorder *stream_lock_recording(struct stream *stream);
void stream_unlock_recording(struct stream *stream);

/* Enqueues the command, or records it. */
c_acc_status stream_submit(struct stream *stream, const struct command *command);

/* Follows each piece of work that the plugin was given for the stream. */
static inline void stream_count_work(struct stream *stream) {
  progress_add_work(&stream->progress);
}

/* Whether all its work is known to be done. */
static inline bool stream_is_idle(const struct stream *stream) {
  return stream->progress.completed >= stream->progress.submitted;
}

/* Takes the status of a plugin call that enqueues work, and passes it on. */
static inline c_acc_status stream_enqueued(struct stream *stream, c_acc_status status) {
  if (status == C_ACC_SUCCESS) stream_count_work(stream);
  return device_result(stream->device, status);
}

c_acc_status stream_synchronize(struct stream *stream);

/* Calls `visit` for each stream, until one call fails. It must not block: the list is locked. */
c_acc_status streams_visit(c_acc_status (*visit)(struct stream *, void *context), void *context);

#endif
