/* One checked piece of a stream's work, which can be run now or kept for a graph. */
#ifndef ACC_COMMAND_H
#define ACC_COMMAND_H

#include "c_acc_backend.h"

struct command {
  enum { COMMAND_COPY, COMMAND_COPY_BOX, COMMAND_FILL, COMMAND_LAUNCH, COMMAND_CALL } kind;
  union {
    struct {
      c_acc_direction direction;
      void *destination;
      const void *source;
      size_t bytes;  /* of COMMAND_COPY */
      c_acc_box box; /* of COMMAND_COPY_BOX */
    } copy;
    struct {
      void *destination;
      unsigned char value;
      size_t bytes;
    } fill;
    struct {
      void *object; /* the plugin's kernel */
      void *owner;  /* the core's, which a graph must keep alive */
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

#endif
