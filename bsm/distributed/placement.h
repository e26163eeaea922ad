/* Brings blocks to the ranks where they belong. The call holds each result. A function that takes a
 * `mark` frees all else that was allocated since holding_count was that, which may be its input. */
#ifndef BSM_PLACEMENT_H
#define BSM_PLACEMENT_H

#include "exchange.h"

/* The arguments of bsm_route. */
struct placement {
  routing plan;
  const struct distribution *distribution;
  const int32_t *stripe_places;
};

/* Where a matrix of that symmetry keeps its blocks. */
struct placement placement_of(const struct call *call, c_bsm_symmetry symmetry,
                              const struct distribution *distribution);

/* Gives the rows of the blocks, with a negative one for each that belongs to another stage. */
c_acc_status rows_of_stage(struct runner *runner, const struct placement *placement,
                           const struct storage *blocks, int32_t **rows);

/* Sends the blocks of a term, which have the sizes of `shape`. Its factor is not applied. */
c_acc_status place(struct runner *runner, const struct matrix *shape, struct term term,
                   const struct placement *placement, size_t mark, struct storage *result);

/* Sends each stored block to the rank that its key names. A key equal to the count of ranks names
 * none. */
c_acc_status place_by_keys(struct runner *runner, const struct matrix *matrix, int32_t *keys,
                           struct storage *result);

/* Sends all stored blocks to each rank whose flag is set. */
c_acc_status replicate(struct runner *runner, const struct matrix *matrix, const bool *takers,
                       struct storage *result);

/* Makes a matrix without a handle that is op(matrix) in that distribution. Its symmetry is the
 * matrix's, or else general. It borrows the sizes, and the blocks too if those need not change. */
c_acc_status align(struct runner *runner, const struct matrix *matrix, c_bsm_operation operation,
                   c_bsm_symmetry symmetry, struct distribution *distribution,
                   struct matrix *aligned);

/* The distribution in which two matrices of the same sizes should meet, so that the smaller one
 * moves. It is NULL without other ranks. */
struct distribution *distribution_for_both(const struct matrix *one, const struct matrix *other);

/* Gives the diagonal blocks that this rank owns, filled with zeros. */
c_acc_status own_diagonal(struct runner *runner, const struct matrix *matrix,
                          struct storage *zeros);

/* Chooses a distribution for a matrix like `shape` with these blocks, which lie anywhere. */
c_acc_status choose_distribution(struct runner *runner, const struct matrix *shape,
                                 const struct storage *blocks, struct distribution **distribution);

/* Replaces blocks that lie anywhere, and may be shares of a sum, by those of this rank. It chooses
 * the distribution if that is NULL. Without other ranks, it does nothing. */
c_acc_status distribute(struct runner *runner, const struct matrix *shape, size_t mark,
                        struct storage *blocks, struct distribution **distribution);

#endif
