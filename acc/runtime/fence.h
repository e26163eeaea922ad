/* A fence stands behind the work that some streams held at one moment. Placing it only reads
 * counters; the vendor is asked when someone needs to know, and the counters cannot tell. */
#ifndef ACC_FENCE_H
#define ACC_FENCE_H

#include "c_acc.h"

#include <stdbool.h>

struct device;
struct stream;

/* Zeroed, it has passed. A post is the number of the latest work that one stream had. */
struct fence {
  struct fence_post {
    struct stream *stream;
    uint64_t work;
  } first, *more;
  size_t count, more_capacity;
  uint64_t epoch; /* of a fence behind all streams of all devices, which has no posts; else 0 */
};

/* These place a cleared fence behind the work of one stream, of a device's streams, or of all
 * streams of all devices. The last takes constant time. */
void fence_place(struct fence *fence, struct stream *stream);
c_acc_status fence_place_on_device(struct fence *fence, const struct device *device);
void fence_place_on_all(struct fence *fence);

/* By the counters alone. Work on `ordered_by`, which may be NULL, counts as done. */
bool fence_has_passed(const struct fence *fence, const struct stream *ordered_by);

/* Brings the counters up to date, without blocking. */
void fence_poll(const struct fence *fence);

/* Waits for every stream, also after one has failed. */
c_acc_status fence_await(const struct fence *fence);

void fence_clear(struct fence *fence);

/* Waits for all streams of the device or, given NULL, of all devices. */
c_acc_status streams_synchronize(const struct device *device);

#endif
