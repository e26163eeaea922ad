/* c_bsm_set and c_bsm_get on a device that runs kernels. The arguments' members are checked. */
#ifndef BSM_BLOCKS_H
#define BSM_BLOCKS_H

#include "bsm/base/matrix.h"

/* Checks the contents of the input's arrays, and builds a storage that the call holds. */
c_acc_status device_set(struct call *call, const struct matrix *matrix, const c_bsm_input *input,
                        struct storage *storage);

c_acc_status device_get(struct call *call, const struct matrix *matrix, const c_bsm_output *output);

#endif
