/* Asks other ranks for blocks, and answers what they have asked for. */
#ifndef BSM_REQUESTS_H
#define BSM_REQUESTS_H

#include "placement.h"

/* What this rank wants, in host memory. */
struct wishes {
  int64_t count;
  block_request *requests;
  int32_t *holders; /* the rank that is asked for each */
};

c_acc_status wishes_allocate(struct call *call, int64_t most, struct wishes *wishes);

static inline void wish_for(struct wishes *wishes, int holder, block_request request) {
  wishes->holders[wishes->count] = holder;
  wishes->requests[wishes->count++] = request;
}

/* What this rank has been asked for, by the key of the asking rank. */
struct requests {
  int64_t count, foreign_count;
  const int64_t *starts; /* in host memory */
  const int64_t *starts_on_device;
  const block_request *on_device;

  bool name_columns; /* or else levels, by which `norms` and `eps` select a row's blocks */
  const void *norms; /* of the stored blocks; NULL without a filter */
  double eps;
};

/* Sets the counts and arrays of `requests`. */
c_acc_status requests_trade(struct runner *runner, const struct wishes *wishes,
                            struct requests *requests);

/* Starts the exchange of the blocks that answer the requests. Of the placement it takes only the
 * teams, stripes and stage. */
c_acc_status requests_answer(struct runner *runner, const struct matrix *matrix,
                             const struct requests *requests, const struct placement *placement,
                             struct exchange *exchange);

#endif
