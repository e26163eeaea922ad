/* The commands that a stream was given for a graph, and the allocations that they use. The core
 * keeps them itself on every backend: the vendor's stream is never in capture, so nothing that the
 * client does meanwhile can spoil a recording. The caller keeps threads apart. */
#ifndef ACC_RECORDING_H
#define ACC_RECORDING_H

#include "acc/base/range.h"
#include "acc/runtime/stream.h"

struct recording {
  struct recorder recorder; /* what the stream sees of it; it must come first */
  struct command *commands;
  size_t count, capacity;
  struct range_set uses;
  size_t kept_bytes;
  struct use *spare_scratch; /* a list of the scratch memory that was freed into it */
  const void *freed;         /* an allocation that is known to have ended after its use */
  uint64_t checked_epoch;    /* the block epoch at which all uses were last found live */
};

static inline struct recording *recording_of(struct recorder *recorder) {
  return (struct recording *)recorder;
}

c_acc_status recording_new(struct recording **recording);

/* As c_acc_scratch_allocate. `bytes` is not zero. */
c_acc_status recording_allocate_scratch(struct recording *recording, struct device *device,
                                        size_t bytes, void **pointer);

/* Its launches must be done. */
void recording_delete(struct recording *recording);

/* Fails if an allocation that the commands use has ended. */
c_acc_status recording_check_memory(struct recording *recording);

#endif
