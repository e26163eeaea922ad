/* Messages between ranks, of any length. Each is cut into pieces, of which a bounded number are
 * under way. Unless the transport takes the device's memory, they pass through pinned buffers. */
#ifndef BSM_TRAFFIC_H
#define BSM_TRAFFIC_H

#include "collective.h"

struct message {
  int rank;
  char *data;
  size_t bytes;
};

/* What a rank sends, or what it receives. */
struct flow {
  struct message *messages;
  int count;
  bool is_outwards;

  int next_message; /* with next_byte, the first piece that has not started */
  size_t next_byte;
  /* A piece has two steps, a copy and a message, in the order of its direction. These count the
   * pieces that have begun the first, begun the second, and ended. */
  int64_t started, passed, ended;
  struct message *pieces; /* a ring of `slots` */
  int slots;
  size_t slot_bytes;
  char *pinned; /* NULL if the pieces need no copies */
  const struct staging_lane *lane;
};

struct traffic {
  struct call *call;
  struct flow outwards, inwards;
  c_acc_status copy_status; /* the messages go on after a copy has failed, since others wait */
};

/* Makes room for so many messages in each direction. The call holds it. */
c_acc_status traffic_begin(struct call *call, int most_messages, struct traffic *traffic);

/* Add messages to other ranks in the order rank + 1, rank + 2 and so on, and those from them in the
 * order rank - 1, rank - 2. Then the oldest piece of all can always move, with any bound. */
void traffic_send(struct traffic *traffic, struct message message);
void traffic_receive(struct traffic *traffic, struct message message);

/* Blocks for the stream, passes a checkpoint, and starts the first pieces. If that succeeds,
 * traffic_finish must follow. */
c_acc_status traffic_start(struct traffic *traffic, bool is_on_device);

/* Blocks until all has arrived. It leaves the call's memory and stream alone, so another thread may
 * work with those meanwhile. */
c_acc_status traffic_finish(struct traffic *traffic);

/* Frees what the call holds for it. */
c_acc_status traffic_free(const struct traffic *traffic);

/* Starts, finishes and frees a traffic whose messages are in host memory. */
c_acc_status traffic_run(struct traffic *traffic);

#endif
