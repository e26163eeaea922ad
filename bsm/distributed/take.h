/* The work of c_bsm_take. It also serves a matrix that is not distributed. */
#ifndef BSM_TAKE_H
#define BSM_TAKE_H

#include "bsm/algebra/runner.h"

/* The selection's members are checked, but not its lists. It is NULL for all blocks. The call holds
 * the result. */
c_acc_status take_blocks(struct runner *runner, const struct matrix *matrix,
                         const c_bsm_selection *selection, struct storage *result);

#endif
