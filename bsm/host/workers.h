/* Hands the tiles of a batch to the threads. */
#ifndef BSM_HOST_WORKERS_H
#define BSM_HOST_WORKERS_H

#include "staging.h"

struct workers {
  const struct team *team;
  const struct job *job;
  const struct schedule *schedule;
  struct worker *each;
  struct staging staging;
};

struct totals {
  struct size size;
  uint64_t flops, computed_flops;
};

c_acc_status workers_make(const struct team *team, const struct job *job,
                          const struct schedule *schedule, struct workers *workers);

/* Computes the batch's tiles, and stages their blocks. */
c_acc_status workers_compute(struct workers *workers, const struct batch *batch);

/* Sums what all threads have staged so far, and their flops. */
struct totals workers_total(const struct workers *workers);

/* Copies the shelf of each thread. */
void workers_list_shelves(const struct workers *workers, struct shelf *shelves);

/* Adds the blocks and elements that the batch has before the final filter, and computes nothing. */
void workers_count(const struct workers *workers, const struct batch *batch, struct size *size);

#endif
