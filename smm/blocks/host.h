/* Transposes and norms on a device whose memory is the host's. Each submits a function to the
 * stream. */
#ifndef SMM_BLOCKS_HOST_H
#define SMM_BLOCKS_HOST_H

#include "blocks.h"

/* `scratch` has room for `slots` blocks. */
c_acc_status host_transpose(const struct blocks *blocks, void *scratch, int64_t slots,
                            c_acc_stream stream);

c_acc_status host_norms(const struct blocks *blocks, c_smm_type type, void *norms,
                        c_acc_stream stream);

#endif
