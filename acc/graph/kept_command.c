#include "kept_command.h"

#include "acc/base/error.h"
#include "acc/kernel/kernel.h"
#include "acc/runtime/plugin.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

static size_t aligned(size_t bytes) {
  return (bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

/* One allocation holds the arguments, and behind them their values. */
static c_acc_status keep_launch(struct command *command) {
  const c_acc_argument *given = command->launch.arguments;
  const int count = command->launch.count;
  if (backend.kernel_check) TRY(backend.kernel_check(command->launch.object, given, count));

  const size_t list_bytes = aligned((size_t)(count + 1) * sizeof *given);
  size_t bytes = list_bytes;
  for (int i = 0; i < count; ++i) {
    if (given[i].bytes > INT32_MAX)
      return FAIL(C_ACC_ERROR_ARGUMENT, "argument %d has %zu bytes", i, given[i].bytes);
    bytes += aligned(given[i].bytes);
  }
  c_acc_argument *kept = malloc(bytes);
  if (!kept) return FAIL_NO_HOST_MEMORY();
  char *value = (char *)kept + list_bytes;
  for (int i = 0; i < count; ++i) {
    kept[i] = given[i];
    if (given[i].bytes) kept[i].value = memcpy(value, given[i].value, given[i].bytes);
    value += aligned(given[i].bytes);
  }
  command->launch.arguments = kept;
  kernel_reference(command->launch.owner);
  return C_ACC_SUCCESS;
}

static c_acc_status keep_call(struct command *command) {
  void *kept = NULL;
  if (command->call.bytes) {
    kept = malloc(command->call.bytes);
    if (!kept) return FAIL_NO_HOST_MEMORY();
    memcpy(kept, command->call.data, command->call.bytes);
  }
  command->call.data = kept;
  return C_ACC_SUCCESS;
}

c_acc_status command_keep(struct command *command) {
  if (command->kind == COMMAND_LAUNCH) return keep_launch(command);
  return command->kind == COMMAND_CALL ? keep_call(command) : C_ACC_SUCCESS;
}

void command_discard(struct command *command) {
  if (command->kind == COMMAND_CALL) free((void *)command->call.data);
  if (command->kind != COMMAND_LAUNCH) return;
  free((void *)command->launch.arguments);
  kernel_unreference(command->launch.owner);
}

int command_pointers(const struct command *command, const void *pointers[C_ACC_MAX_ARGUMENTS]) {
  int count = 0;
  if (command->kind == COMMAND_COPY || command->kind == COMMAND_COPY_BOX) {
    pointers[count++] = command->copy.destination;
    pointers[count++] = command->copy.source;
  } else if (command->kind == COMMAND_FILL) {
    pointers[count++] = command->fill.destination;
  } else if (command->kind == COMMAND_LAUNCH) {
    const c_acc_argument *arguments = command->launch.arguments;
    for (int i = 0; i < command->launch.count; ++i)
      if (!arguments[i].bytes) pointers[count++] = arguments[i].value;
  }
  return count;
}
