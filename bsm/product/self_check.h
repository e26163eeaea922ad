/* Tries a tiling on a small product, before it is trusted on a device where it has never run. */
#ifndef BSM_SELF_CHECK_H
#define BSM_SELF_CHECK_H

#include "tiling.h"

/* The tiling was chosen for these block sizes. *works is false if its kernel does not compile or
 * gives a wrong result. The verdict is kept, so only the first call takes time. */
c_acc_status self_check(const struct call *call, c_smm_type type, const struct tiling *tiling,
                        struct block_sizes sizes, bool *works);

void self_checks_forget(void);

#endif
