#include "call.h"

#include "common/status.h"
#include "lifecycle.h"

#include <stdlib.h>
#include <string.h>

c_acc_status call_begin(c_acc_stream stream, struct call *call) {
  *call = (struct call){.stream = stream, .info.size = sizeof call->info};
  TRY(references_check(&inits));
  int is_recording = 0;
  TRY(c_acc_stream_is_recording(stream, &is_recording));
  if (is_recording)
    return FAIL(C_ACC_ERROR_RECORDING, "the stream records a graph, which cannot hold this call");
  TRY(c_acc_stream_device(stream, &call->device));
  return c_acc_device_query(call->device, &call->info);
}

static void let_go(struct call *call, struct holding *holding) {
  call->held_bytes -= holding->device_bytes;
  *holding = (struct holding){0};
}

static c_acc_status release(struct call *call, struct holding *holding) {
  void *pointer = holding->pointer;
  let_go(call, holding);
  return pointer ? c_acc_memory_free(pointer, call->stream) : C_ACC_SUCCESS;
}

c_acc_status call_end(struct call *call, c_acc_status status) {
  /* The call's outcome stands: a free fails only if the device is lost or the host is out of
   * memory, and the last finalize then takes the allocation back. */
  for (size_t i = call->holding_count; i-- > 0;) release(call, &call->holdings[i]);
  free(call->holdings);
  return status;
}

c_acc_status call_allocate(struct call *call, c_acc_memory_kind kind, size_t bytes, void *pointer) {
  if (call->holding_count == call->holding_capacity) {
    const size_t capacity = 2 * call->holding_capacity + 64;
    struct holding *holdings = realloc(call->holdings, capacity * sizeof *holdings);
    if (!holdings) return FAIL_NO_HOST_MEMORY();
    call->holdings = holdings;
    call->holding_capacity = capacity;
  }
  struct holding made = {.device_bytes = kind == C_ACC_MEMORY_DEVICE ? bytes : 0};
  TRY(c_acc_memory_allocate(kind, MAX(bytes, 1), call->stream, &made.pointer));
  call->holdings[call->holding_count++] = made;
  call->held_bytes += made.device_bytes;
  call->peak_bytes = MAX(call->peak_bytes, call->held_bytes);
  memcpy(pointer, &made.pointer, sizeof made.pointer);
  return C_ACC_SUCCESS;
}

static struct holding *find(const struct call *call, const void *pointer) {
  for (size_t i = call->holding_count; pointer && i-- > 0;)
    if (call->holdings[i].pointer == pointer) return &call->holdings[i];
  return NULL;
}

c_acc_status call_free(struct call *call, const void *pointer) {
  struct holding *holding = find(call, pointer);
  return holding ? release(call, holding) : C_ACC_SUCCESS;
}

c_acc_status call_free_since(struct call *call, size_t mark, const void *const *spared,
                             size_t spared_count) {
  size_t kept = mark;
  for (size_t i = mark; i < call->holding_count; ++i) {
    struct holding *holding = &call->holdings[i];
    bool is_spared = false;
    for (size_t s = 0; s < spared_count; ++s) is_spared |= spared[s] == holding->pointer;
    if (!is_spared || !holding->pointer) {
      TRY(release(call, holding));
    } else {
      const struct holding moved = *holding;
      *holding = (struct holding){0};
      call->holdings[kept++] = moved;
    }
  }
  call->holding_count = kept;
  return C_ACC_SUCCESS;
}

void call_keep(struct call *call, const void *pointer) {
  struct holding *holding = find(call, pointer);
  if (holding) let_go(call, holding);
}
