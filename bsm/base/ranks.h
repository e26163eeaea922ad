/* A set of ranks, and the handles by which clients know it. */
#ifndef BSM_RANKS_H
#define BSM_RANKS_H

#include "c_bsm_transport.h"
#include "distribution.h"

enum {
  RECENT_DISTRIBUTIONS = 6, /* more than one call uses */
  STAGING_SLOTS = 16
};

/* What copies messages between the device and pinned memory, in one direction. */
struct staging_lane {
  c_acc_stream stream;
  c_acc_event is_copied[STAGING_SLOTS];
};

struct ranks {
  atomic_int references; /* of the handle, and of each matrix */
  c_bsm_ranks handle;    /* NULL once it is destroyed */
  c_bsm_transport transport;
  uint64_t sent_bytes;
  uint64_t matrices;                                 /* that were created so far */
  int device;                                        /* of those matrices */
  int scopes;                                        /* that are open */
  struct distribution *recent[RECENT_DISTRIBUTIONS]; /* the latest used first; the same on all */
  struct staging_lane outwards, inwards;             /* made on first use */
};

/* Whether a call has other ranks to work with. Without, the rank is 0 of 1. */
static inline bool call_is_shared(const struct call *call) {
  return call->ranks && call->ranks->transport.count > 1;
}

static inline int call_rank(const struct call *call) {
  return call->ranks ? call->ranks->transport.rank : 0;
}

static inline int call_rank_count(const struct call *call) {
  return call->ranks ? call->ranks->transport.count : 1;
}

c_acc_status ranks_publish(const c_bsm_transport *transport, c_bsm_ranks *handle);

/* Refuses a handle that is not live. `name` is the argument's. */
c_acc_status ranks_get(const char *name, c_bsm_ranks handle, struct ranks **ranks);

void ranks_withdraw(c_bsm_ranks handle);
void ranks_withdraw_all(void);

/* These two accept NULL. */
struct ranks *ranks_share(struct ranks *ranks);
void ranks_release(struct ranks *ranks);

/* The latest distribution for these block sizes, or NULL. It lives at least until the call ends. */
struct distribution *ranks_recall(struct ranks *ranks, const struct partition *rows);

/* Takes over a reference. All ranks must do so, or none. */
void ranks_remember(struct ranks *ranks, struct distribution *distribution);

#endif
