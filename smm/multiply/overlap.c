#include "overlap.h"

/* Describes this thread's latest launch. `position` is the one that its stream still has if nothing
 * has been enqueued since. */
static _Thread_local struct {
  uint64_t position;
  uintptr_t own_c_end;
  c_smm_type type;
} latest;

bool overlap_admits(const struct stack *stack, c_acc_stream stream) {
  uint64_t position = 0;
  if (stack->own_c_end) c_acc_stream_position(stream, &position);
  const bool admits = position && position == latest.position &&
                      stack->own_c_end == latest.own_c_end && stack->problem.type == latest.type;
  latest.position = position ? position + 1 : 0;
  latest.own_c_end = stack->own_c_end;
  latest.type = stack->problem.type;
  return admits;
}

void overlap_forget(void) { latest.position = 0; }
