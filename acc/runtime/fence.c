#include "fence.h"

#include "lifecycle.h"
#include "plugin.h"
#include "stream.h"

#include <stdlib.h>

static const struct fence_post *post_at(const struct fence *fence, size_t i) {
  return i == 0 ? &fence->first : &fence->more[i - 1];
}

static bool post_has_passed(const struct fence_post *post) {
  return post->stream->completed >= post->work;
}

/* Needs room for one more post. An idle stream takes none. */
static void add_post(struct fence *fence, struct stream *stream) {
  const struct fence_post post = {stream,
                                  stream->is_shared ? ++stream->submitted : stream->submitted};
  if (post_has_passed(&post)) return;
  ++stream->references;
  *(fence->count == 0 ? &fence->first : &fence->more[fence->count - 1]) = post;
  ++fence->count;
}

void fence_place(struct fence *fence, struct stream *stream) { add_post(fence, stream); }

struct placing {
  struct fence *fence;
  const struct device *device;
};

static c_acc_status place_on_one(struct stream *stream, void *context) {
  const struct placing *placing = context;
  struct fence *fence = placing->fence;
  if (placing->device && stream->device != placing->device) return C_ACC_SUCCESS;
  if (fence->count > fence->more_capacity) {
    struct fence_post *more = realloc(fence->more, 4 * fence->count * sizeof *more);
    if (!more) return FAIL_NO_HOST_MEMORY();
    fence->more = more;
    fence->more_capacity = 4 * fence->count;
  }
  add_post(fence, stream);
  return C_ACC_SUCCESS;
}

c_acc_status fence_place_on_all(struct fence *fence, const struct device *device) {
  const c_acc_status status = streams_visit(place_on_one, &(struct placing){fence, device});
  if (status != C_ACC_SUCCESS) fence_clear(fence);
  return status;
}

bool fence_has_passed(const struct fence *fence, const struct stream *ordered_by) {
  for (size_t i = 0; i < fence->count; ++i) {
    const struct fence_post *post = post_at(fence, i);
    if (post->stream != ordered_by && !post_has_passed(post)) return false;
  }
  return true;
}

/* Returns whether the probe is free to be recorded again. */
static bool read_probe(struct stream *stream) {
  int complete = stream->probed_to <= stream->completed;
  if (!complete && backend.event_query(stream->probe, &complete) == C_ACC_SUCCESS && complete)
    stream_mark_completed(stream, stream->probed_to);
  return complete;
}

/* A failure here only means that the work is not known to be done. */
static void probe(const struct fence_post *post) {
  struct stream *stream = post->stream;
  if (!read_probe(stream) || post_has_passed(post)) return;
  if (!stream->probe && backend.event_create(stream->device->index, 0, &stream->probe)) return;
  const uint64_t work = stream->submitted;
  if (backend.event_record(stream->probe, stream->object) != C_ACC_SUCCESS) return;
  stream->probed_to = work;
  read_probe(stream);
}

void fence_poll(const struct fence *fence) {
  for (size_t i = 0; i < fence->count; ++i) {
    const struct fence_post *post = post_at(fence, i);
    if (post_has_passed(post) || pthread_mutex_trylock(&post->stream->lock) != 0) continue;
    probe(post);
    pthread_mutex_unlock(&post->stream->lock);
  }
}

c_acc_status fence_await(const struct fence *fence) {
  c_acc_status result = C_ACC_SUCCESS;
  for (size_t i = 0; i < fence->count; ++i) {
    const struct fence_post *post = post_at(fence, i);
    pthread_mutex_lock(&post->stream->lock);
    if (!post_has_passed(post)) {
      const c_acc_status status = stream_synchronize(post->stream);
      if (status != C_ACC_SUCCESS) result = status;
    }
    pthread_mutex_unlock(&post->stream->lock);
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
  TRY(fence_place_on_all(&fence, device));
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
