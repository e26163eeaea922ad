#include "without_operands.h"

#include "common/status.h"

#include <inttypes.h>
#include <stdlib.h>

c_acc_status confirm_empty(const struct stack *stack, c_acc_stream stream) {
  const size_t bytes = (size_t)stack->count * format_entry_bytes(stack->problem.format);
  void *entries = malloc(bytes);
  if (!entries) return FAIL_NO_HOST_MEMORY();
  c_acc_status status = c_acc_copy_to_host(entries, stack->entries, bytes, stream);
  for (int64_t at = 0; at < stack->count && status == C_ACC_SUCCESS; ++at) {
    const struct entry entry = stack_entry(stack, entries, at);
    if (entry.m && entry.n && entry.k)
      status = FAIL(C_ACC_ERROR_ARGUMENT, "stack->%c is NULL, but entry %" PRId64 " is not empty",
                    stack->a ? 'b' : 'a', at);
  }
  free(entries);
  return status;
}
