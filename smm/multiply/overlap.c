#include "overlap.h"

/* Describes this thread's latest launch. `position` is the one that its stream still has if nothing
 * has been enqueued since. */
static _Thread_local struct {
  uint64_t position;
  uintptr_t own_c_end;
  c_smm_type type;
} latest;

static uint64_t position_of(const struct stack *stack, c_acc_stream stream) {
  uint64_t position = 0;
  if (stack->own_c_end) c_acc_stream_position(stream, &position);
  return position;
}

static bool follows_latest(const struct stack *stack, uint64_t position) {
  return position && position == latest.position && stack->own_c_end == latest.own_c_end &&
         stack->problem.type == latest.type;
}

bool overlap_would_admit(const struct stack *stack, c_acc_stream stream) {
  return follows_latest(stack, position_of(stack, stream));
}

bool overlap_admits(const struct stack *stack, c_acc_stream stream) {
  const uint64_t position = position_of(stack, stream);
  const bool admits = follows_latest(stack, position);
  latest.position = position ? position + 1 : 0;
  latest.own_c_end = stack->own_c_end;
  latest.type = stack->problem.type;
  return admits;
}

void overlap_forget(void) { latest.position = 0; }
