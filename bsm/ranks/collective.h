/* The steps that all ranks of a call take together, and how an error of one reaches the others.
 *
 * Each step begins with a checkpoint, which is the same small reduction whatever follows it. A rank
 * that fails returns as from any error, and takes part in one more checkpoint as its call ends. The
 * others meet it there with their next one, and fail too. So the one rule is that nothing may
 * return between a checkpoint and the messages that it announces.
 *
 * Without other ranks, every step leaves its values as they are. */
#ifndef BSM_COLLECTIVE_H
#define BSM_COLLECTIVE_H

#include "bsm/base/matrix.h"

#define FAIL_LOST_RANKS()                                                                          \
  FAIL(C_ACC_ERROR_HANDLE, "the matrix has lost its ranks: their communicator was freed")

/* Makes a call collective, unless `ranks` is NULL. It takes and passes on the status of call_begin.
 * `name` is the public function's. */
c_acc_status collective_begin(struct call *call, const char *name, struct ranks *ranks,
                              c_acc_status status);

/* Gives the outcome that all ranks share. It comes even if collective_begin has failed. */
c_acc_status collective_end(struct call *call, c_acc_status status);

/* The work of c_bsm_ranks_agree. */
c_acc_status collective_agree(struct ranks *ranks, c_acc_status own);

enum { CHECKPOINT_SUMS = 4 };

/* A checkpoint, which also sums up to CHECKPOINT_SUMS numbers over the ranks. */
c_acc_status checkpoint(struct call *call, uint64_t *sums, int count);

/* The last checkpoint of a call that replaces a matrix's blocks, and then matrix_replace. Without
 * other ranks the distribution is NULL, and with them the order is. Unless `report` is NULL, its
 * flops become those of all ranks. A rank whose blocks stay passes NULL for the storage. */
c_acc_status collective_replace(struct call *call, struct matrix *matrix,
                                const struct storage *storage, struct order *order,
                                struct distribution *distribution, c_bsm_report *report);

/* The same for a matrix of this rank alone. */
c_acc_status collective_replace_local(struct call *call, struct matrix *matrix,
                                      const struct storage *storage);

/* In place, in host memory. */
c_acc_status collective_reduce(struct call *call, void *values, int64_t count, c_bsm_reduction how);

/* Of a number that is not negative. A NaN is the greatest. */
c_acc_status collective_maximum(struct call *call, double *value);

/* Each rank gets one part from each. Both arrays are in host memory, by rank. */
c_acc_status collective_all_to_all(struct call *call, const void *sent, void *received,
                                   int bytes_each);

/* Comes between two polls of the transport, which has done nothing since `idle_since`. */
void pause_between_polls(double idle_since);

#endif
