#include "command.h"

#include "common/try.h"
#include "plugin.h"

#include <stdalign.h>
#include <string.h>

static c_acc_status run_call(const struct command *command, void *stream) {
  alignas(max_align_t) char copy[C_ACC_MAX_CALL_BYTES]; /* the function may write to it */
  if (command->call.bytes) memcpy(copy, command->call.data, command->call.bytes);
  return backend.stream_call(stream, command->call.function, copy, command->call.bytes);
}

static c_acc_status run_box(const struct command *command, void *stream) {
  const c_acc_direction direction = command->copy.direction;
  const c_acc_box *box = &command->copy.box;
  char *to = command->copy.destination;
  const char *from = command->copy.source;
  if (backend.copy_box) return backend.copy_box(stream, direction, to, from, box);
  for (size_t plane = 0; plane < box->planes; ++plane)
    for (size_t row = 0; row < box->rows; ++row)
      TRY(backend.copy(stream, direction,
                       to + plane * box->destination.plane + row * box->destination.row,
                       from + plane * box->source.plane + row * box->source.row, box->bytes));
  return C_ACC_SUCCESS;
}

c_acc_status command_run(const struct command *command, void *stream) {
  switch (command->kind) {
  case COMMAND_COPY:
    return backend.copy(stream, command->copy.direction, command->copy.destination,
                        command->copy.source, command->copy.bytes);
  case COMMAND_COPY_BOX: return run_box(command, stream);
  case COMMAND_FILL:
    return backend.fill(stream, command->fill.destination, command->fill.value,
                        command->fill.bytes);
  case COMMAND_LAUNCH:
    return backend.kernel_launch(command->launch.object, &command->launch.grid,
                                 command->launch.arguments, command->launch.count, stream);
  default: return run_call(command, stream);
  }
}
