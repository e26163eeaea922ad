#include "fence.h"

#include "lifecycle.h"
#include "plugin.h"
#include "stream.h"

#include <stdlib.h>

/* A poll gives up after so many busy streams, since the fence cannot pass now anyway. */
enum { MOST_BUSY_POLLED = 16 };

static const struct fence_post *post_at(const struct fence *fence, size_t i) {
  return i == 0 ? &fence->first : &fence->more[i - 1];
}

static bool post_has_passed(const struct fence_post *post) {
  return post->stream->progress.completed >= post->work;
}

/* Behind all the work that the stream has now, which may include some of the client's own. */
static struct fence_post post_on(struct stream *stream) {
  if (stream->progress.is_shared) ++stream->progress.submitted;
  return (struct fence_post){stream, stream->progress.submitted};
}

/* Needs room for one more post, which a cleared fence has. An idle stream takes none. */
void fence_place(struct fence *fence, struct stream *stream) {
  const struct fence_post post = post_on(stream);
  if (post_has_passed(&post)) return;
  ++stream->references;
  *(fence->count == 0 ? &fence->first : &fence->more[fence->count - 1]) = post;
  ++fence->count;
}

struct placing {
  struct fence *fence;
  const struct device *device;
};

static c_acc_status place_on_one(struct stream *stream, void *context) {
  const struct placing *placing = context;
  struct fence *fence = placing->fence;
  if (stream->device != placing->device) return C_ACC_SUCCESS;
  if (fence->count > fence->more_capacity) {
    struct fence_post *more = realloc(fence->more, 4 * fence->count * sizeof *more);
    if (!more) return FAIL_NO_HOST_MEMORY();
    fence->more = more;
    fence->more_capacity = 4 * fence->count;
  }
  fence_place(fence, stream);
  return C_ACC_SUCCESS;
}

void fence_place_on_all(struct fence *fence) { fence->epoch = progress_begin_epoch(); }

c_acc_status fence_place_on_device(struct fence *fence, const struct device *device) {
  const c_acc_status status = streams_visit(place_on_one, &(struct placing){fence, device});
  if (status != C_ACC_SUCCESS) fence_clear(fence);
  return status;
}

bool fence_has_passed(const struct fence *fence, const struct stream *ordered_by) {
  if (fence->epoch)
    return progress_all_have_passed(fence->epoch, ordered_by ? &ordered_by->progress : NULL);
  for (size_t i = 0; i < fence->count; ++i) {
    const struct fence_post *post = post_at(fence, i);
    if (post->stream != ordered_by && !post_has_passed(post)) return false;
  }
  return true;
}

/* Returns whether the probe is free to be recorded again. */
static bool read_probe(struct stream *stream) {
  int complete = stream->probed_to.work <= stream->progress.completed;
  if (!complete && backend.event_query(stream->probe, &complete) == C_ACC_SUCCESS && complete)
    progress_reach(&stream->progress, stream->probed_to);
  return complete;
}

/* A failure here only means that the work is not known to be done. */
static void probe(const struct fence_post *post) {
  struct stream *stream = post->stream;
  if (post_has_passed(post) || !read_probe(stream) || post_has_passed(post)) return;
  if (!stream->probe && backend.event_create(stream->device->index, 0, &stream->probe)) return;
  const struct progress_mark mark = progress_mark(&stream->progress);
  if (backend.event_record(stream->probe, stream->object) != C_ACC_SUCCESS) return;
  stream->probed_to = mark;
  read_probe(stream);
}

static void poll_post(struct fence_post post) {
  if (post_has_passed(&post) || pthread_mutex_trylock(&post.stream->lock) != 0) return;
  probe(&post);
  pthread_mutex_unlock(&post.stream->lock);
}

static c_acc_status await_post(struct fence_post post) {
  pthread_mutex_lock(&post.stream->lock);
  const c_acc_status status =
      post_has_passed(&post) ? C_ACC_SUCCESS : stream_synchronize(post.stream);
  pthread_mutex_unlock(&post.stream->lock);
  return status;
}

static struct stream *stream_of(struct progress *progress) {
  return LIST_ITEM(progress, struct stream, progress);
}

static void hold_stream(struct progress *progress) { ++stream_of(progress)->references; }

/* A stream that has not passed the fence's epoch, with a reference for the caller, or NULL. */
static struct stream *take_lagging(const struct fence *fence, size_t skipped) {
  struct progress *progress =
      fence->epoch ? progress_find_lagging(fence->epoch, skipped, hold_stream) : NULL;
  return progress ? stream_of(progress) : NULL;
}

void fence_poll(const struct fence *fence) {
  for (size_t i = 0; i < fence->count; ++i) poll_post(*post_at(fence, i));
  struct stream *stream = NULL;
  for (size_t busy = 0; busy < MOST_BUSY_POLLED && (stream = take_lagging(fence, busy));) {
    poll_post(post_on(stream));
    busy += progress_lags(&stream->progress, fence->epoch);
    stream_unreference(stream);
  }
}

c_acc_status fence_await(const struct fence *fence) {
  c_acc_status result = C_ACC_SUCCESS;
  for (size_t i = 0; i < fence->count; ++i) {
    const c_acc_status status = await_post(*post_at(fence, i));
    if (status != C_ACC_SUCCESS) result = status;
  }
  struct stream *stream = NULL;
  for (size_t failed = 0; (stream = take_lagging(fence, failed));) {
    const c_acc_status status = await_post(post_on(stream));
    if (status != C_ACC_SUCCESS) result = status, ++failed;
    stream_unreference(stream);
  }
  return result;
}

void fence_clear(struct fence *fence) {
  for (size_t i = 0; i < fence->count; ++i) stream_unreference(post_at(fence, i)->stream);
  free(fence->more);
  *fence = (struct fence){0};
}

c_acc_status streams_synchronize(const struct device *device) {
  struct fence fence = {0};
  if (device)
    TRY(fence_place_on_device(&fence, device));
  else
    fence_place_on_all(&fence);
  const c_acc_status status = fence_await(&fence);
  fence_clear(&fence);
  return status;
}

c_acc_status c_acc_device_synchronize(int device) {
  ENTER();
  struct device *found = NULL;
  TRY(device_find(device, &found));
  TRY(device_check_alive(found));
  return streams_synchronize(found);
}
