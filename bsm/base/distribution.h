/* Which rank has which blocks of a matrix. The block rows are put in an order that keeps neighbours
 * together, and each rank owns one stretch of it. A block lies with the owner of its row or, in a
 * triangle, as kernels/routing.h says. Every rank has all of this, and it never changes. */
#ifndef BSM_DISTRIBUTION_H
#define BSM_DISTRIBUTION_H

#include "partition.h"

#include <stdatomic.h>

/* How well a distribution suits a matrix. */
struct fit {
  int64_t blocks;             /* of the full matrix */
  double crossing;            /* the share of them whose row and column have different owners */
  double work, heaviest_work; /* of the average rank, and of the one with the most */
};

struct distribution {
  atomic_int references;
  int32_t count;       /* of block rows */
  uint64_t sizes_hash; /* of their sizes */
  struct fit fit; /* for the matrix that it was found from; zero if only the sizes were known */
  int32_t *owners, *places; /* of each row: its rank, and its place in the order */
  int32_t *owners_on_device, *places_on_device;
};

/* Allocates all arrays, and leaves them to be filled. */
c_acc_status distribution_create(struct call *call, const struct partition *rows,
                                 struct distribution **made);

/* Copies the host's arrays to the device, and blocks for the stream. */
c_acc_status distribution_upload(struct call *call, const struct distribution *distribution);

/* These two accept NULL. */
struct distribution *distribution_share(struct distribution *distribution);
void distribution_release(struct distribution *distribution);

/* The first, unless the second is for the same block sizes and was found from far more blocks. */
struct distribution *better_distribution(struct distribution *one, struct distribution *other);

#endif
