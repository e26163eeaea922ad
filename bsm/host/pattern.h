/* Sorts lists of blocks, for the algebra. The team's call holds all that these allocate. */
#ifndef BSM_HOST_PATTERN_H
#define BSM_HOST_PATTERN_H

#include "bsm/base/matrix.h"
#include "team.h"

/* Makes a storage, with the block sizes of `shape`, that has the listed blocks but no values yet.
 * A block with a negative row is left out. *places gets the place of each of the others. */
c_acc_status host_assemble_pattern(const struct team *team, const struct matrix *shape,
                                   const int32_t *rows, const int32_t *columns, int64_t count,
                                   struct storage *storage, int32_t **places);

/* The places of the blocks in column c ascend from (*places)[(*starts)[c]] on. */
c_acc_status host_list_columns(const struct team *team, const struct matrix *matrix,
                               int64_t **starts, int32_t **places);

#endif
