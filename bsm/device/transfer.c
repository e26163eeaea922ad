#include "transfer.h"

#include "bsm/host/team.h"
#include "common/arithmetic.h"
#include "common/status.h"

#include <string.h>

/* The bus is many times faster than one thread's copy. So ordinary memory passes through a ring of
 * pinned chunks: while the device works on some, all threads copy another. */
enum {
  CHUNKS = 3,
  CHUNK_BYTES = 16 << 20,
  LEAST_STAGED_BYTES = 1 << 20,
  SLICE_BYTES = 256 << 10 /* that a thread copies at once */
};

struct staging {
  c_acc_stream stream;
  struct team team;
  size_t bytes, chunk_bytes, chunks; /* of the whole transfer */
  char *pinned;
  c_acc_event is_copied[CHUNKS];
};

static void copy_in_parallel(const struct team *team, char *to, const char *from, size_t bytes) {
  (void)team;
#pragma omp parallel for schedule(dynamic) num_threads(team->threads)
  for (size_t at = 0; at < bytes; at += SLICE_BYTES)
    memcpy(to + at, from + at, MIN(SLICE_BYTES, bytes - at));
}

static char *pinned_chunk(const struct staging *staging, size_t chunk) {
  return staging->pinned + chunk % CHUNKS * staging->chunk_bytes;
}

static size_t bytes_of(const struct staging *staging, size_t chunk) {
  return MIN(staging->chunk_bytes, staging->bytes - chunk * staging->chunk_bytes);
}

static c_acc_status stage_in(const struct staging *staging, char *to, const char *from) {
  for (size_t chunk = 0; chunk < staging->chunks; ++chunk) {
    const size_t at = chunk * staging->chunk_bytes, bytes = bytes_of(staging, chunk);
    TRY(c_acc_event_synchronize(staging->is_copied[chunk % CHUNKS]));
    copy_in_parallel(&staging->team, pinned_chunk(staging, chunk), from + at, bytes);
    TRY(c_acc_copy_to_device(to + at, pinned_chunk(staging, chunk), bytes, staging->stream));
    TRY(c_acc_event_record(staging->is_copied[chunk % CHUNKS], staging->stream));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status stage_out(const struct staging *staging, char *to, const char *from) {
  for (size_t chunk = 0, asked = 0; chunk < staging->chunks; ++chunk) {
    for (; asked < MIN(chunk + CHUNKS, staging->chunks); ++asked) {
      TRY(c_acc_copy_to_host(pinned_chunk(staging, asked), from + asked * staging->chunk_bytes,
                             bytes_of(staging, asked), staging->stream));
      TRY(c_acc_event_record(staging->is_copied[asked % CHUNKS], staging->stream));
    }
    TRY(c_acc_event_synchronize(staging->is_copied[chunk % CHUNKS]));
    copy_in_parallel(&staging->team, to + chunk * staging->chunk_bytes,
                     pinned_chunk(staging, chunk), bytes_of(staging, chunk));
  }
  return C_ACC_SUCCESS;
}

static c_acc_status stage(struct call *call, void *to, const void *from, size_t bytes,
                          c_acc_status (*run)(const struct staging *, char *, const char *)) {
  struct staging staging = {.stream = call->stream, .bytes = bytes};
  /* There are two sizes, so that the pool has them and a short transfer still overlaps. */
  staging.chunk_bytes = bytes >= 8 * (size_t)CHUNK_BYTES ? CHUNK_BYTES : CHUNK_BYTES / 4;
  staging.chunks = DIVIDE_UP(bytes, staging.chunk_bytes);
  TRY(call_allocate(call, C_ACC_MEMORY_PINNED, CHUNKS * staging.chunk_bytes, &staging.pinned));
  c_acc_status status = C_ACC_SUCCESS;
  for (int i = 0; i < CHUNKS && status == C_ACC_SUCCESS; ++i)
    status = c_acc_event_create(call->device, 0, &staging.is_copied[i]);
  staging.team = team_begin(call, (double)bytes);
  if (status == C_ACC_SUCCESS) status = run(&staging, to, from);
  team_end();
  for (int i = 0; i < CHUNKS; ++i) c_acc_event_destroy(staging.is_copied[i]);
  TRY(status);
  TRY(c_acc_stream_synchronize(call->stream));
  return call_free(call, staging.pinned);
}

c_acc_status transfer_in(struct call *call, void *on_device, const void *theirs,
                         c_bsm_memory memory, size_t bytes) {
  if (memory == C_BSM_DEVICE) return c_acc_copy_on_device(on_device, theirs, bytes, call->stream);
  if (memory == C_BSM_HOST && bytes >= LEAST_STAGED_BYTES)
    return stage(call, on_device, theirs, bytes, stage_in);
  TRY(c_acc_copy_to_device(on_device, theirs, bytes, call->stream));
  return c_acc_stream_synchronize(call->stream);
}

c_acc_status transfer_out(struct call *call, void *theirs, c_bsm_memory memory,
                          const void *on_device, size_t bytes) {
  if (memory == C_BSM_DEVICE) return c_acc_copy_on_device(theirs, on_device, bytes, call->stream);
  if (memory == C_BSM_HOST && bytes >= LEAST_STAGED_BYTES)
    return stage(call, theirs, on_device, bytes, stage_out);
  TRY(c_acc_copy_to_host(theirs, on_device, bytes, call->stream));
  return c_acc_stream_synchronize(call->stream);
}

c_acc_status transfer_borrow(struct call *call, const void *theirs, c_bsm_memory memory,
                             size_t bytes, const void **on_device) {
  *on_device = bytes ? theirs : NULL;
  if (!*on_device || memory == C_BSM_DEVICE) return C_ACC_SUCCESS;
  void *copy = NULL;
  TRY(call_allocate(call, C_ACC_MEMORY_DEVICE, bytes, &copy));
  *on_device = copy;
  return transfer_in(call, copy, theirs, memory, bytes);
}
