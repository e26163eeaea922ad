/* Gathers products of blocks into stacks, and submits them. Each of a few buffers has a stream of
 * its own, so the host fills one while the others are uploaded and multiplied. */
#ifndef STACKS_H
#define STACKS_H

#include "c_smm.h"
#include "model.h"

enum { STACK_BUFFERS = 3, STACK_ENTRIES = 30000 };

struct stack_buffer {
  c_acc_stream stream;
  int32_t *on_host, *on_device;
};

struct stacks {
  struct stack_buffer buffers[STACK_BUFFERS];
  int current;
  c_smm_stack stack; /* in the current buffer */
  int width;         /* the number of integers in an entry */
  c_acc_event arrays_ready;
};

/* Blocks until the kernel is compiled. */
struct stacks stacks_create(const struct model *model);
void stacks_destroy(struct stacks *stacks);

/* The products that follow use these device arrays, once the event is complete. */
void stacks_begin(struct stacks *stacks, const double *a, const double *b, double *c,
                  c_acc_event arrays_ready);

/* Returns room for `count` entries in the format of stacks->stack, of which stacks_keep then keeps
 * the first few. If the current stack lacks the room, it is submitted. */
int32_t *stacks_room(struct stacks *stacks, int count);
void stacks_keep(struct stacks *stacks, int count);

/* Submits what has been gathered, and blocks until the next buffer is free. */
void stacks_submit(struct stacks *stacks);

/* Blocks until all that was submitted is done. */
void stacks_wait(struct stacks *stacks);

#endif
