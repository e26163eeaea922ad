/* One checked piece of a stream's work, which can be run now or kept for a graph. */
#ifndef ACC_COMMAND_H
#define ACC_COMMAND_H

#include "c_acc_backend.h"

struct kernel;

struct command {
  enum { COMMAND_COPY, COMMAND_FILL, COMMAND_LAUNCH, COMMAND_CALL } kind;
  union {
    struct {
      c_acc_direction direction;
      void *destination;
      const void *source;
      size_t bytes;
    } copy;
    struct {
      void *destination;
      unsigned char value;
      size_t bytes;
    } fill;
    struct {
      struct kernel *kernel;
      c_acc_grid grid;
      const c_acc_argument *arguments;
      int count;
    } launch;
    struct {
      c_acc_host_function function;
      const void *data;
      size_t bytes;
    } call;
  };
};

/* `stream` is the plugin's object. */
c_acc_status command_run(const struct command *command, void *stream);

/* Makes the command independent of its caller's arguments and kernel handle, until discarded. */
c_acc_status command_keep(struct command *command);
void command_discard(struct command *command);

/* Lists the pointers to memory that the command is known to use, and returns their number. */
int command_pointers(const struct command *command, const void *pointers[C_ACC_MAX_ARGUMENTS]);

#endif
