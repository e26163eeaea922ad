/* Reads and replaces the blocks of a DBM matrix, on all threads. */
#ifndef DBM_BLOCKS_H
#define DBM_BLOCKS_H

#include "bindings/relay/download.h"
#include "distribution.h"

c_bsm_shape shape_of(const struct dbm_matrix *matrix);

/* Lists this rank's blocks where they are. The list must be freed even if that fails. */
c_acc_status list_blocks(const struct dbm_matrix *matrix, struct block_list *list);

/* The same for the blocks without elements alone. */
c_acc_status list_empty_blocks(const struct dbm_matrix *matrix, struct block_list *list);

/* Room for the index of a result, in the order of the shards. */
struct reservation {
  int32_t *rows, *columns;
  int32_t *places; /* in the result */
};

/* It must be freed even if that fails. */
c_acc_status reservation_allocate(struct reservation *reservation, int64_t count);
void reservation_free(const struct reservation *reservation);

/* Gives the matrix the blocks of the result, and those of `empty` besides. */
c_acc_status replace_blocks(struct dbm_matrix *matrix, const struct distribution *distribution,
                            const struct reservation *reservation, struct download *result,
                            const struct block_list *empty);

#endif
