/* The two facts about a matrix for which DBM has no function: its ranks and its shards. */
#ifndef DBM_DISTRIBUTION_H
#define DBM_DISTRIBUTION_H

#include "bindings/relay/ranks.h"
#include "dbm.h"

/* A rank keeps block (i, j) in shard (i % shard_rows, j % shard_columns). Each shard has a lock. */
struct distribution {
  struct ranks ranks;
  int shard_rows, shard_columns;
};

/* Reads DBM's own struct, and refuses one whose layout is not known. */
c_acc_status distribution_read(const struct dbm_matrix *matrix, struct distribution *distribution);

#endif
